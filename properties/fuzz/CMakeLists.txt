slipcheck_library(fuzz COLD
  SOURCES campaign.cpp chain.cpp corpus.cpp mutation.cpp resume.cpp
  LINK slipcheck_gate slipcheck_findings slipcheck_shrink slipcheck_trial slipcheck_io)

slipcheck_test(campaign SOURCES tests/campaign_test.cpp LINK slipcheck_fuzz GTest::gmock)
