// The program replaces and removes only its own files, and shows life in a log.

#include <gmock/gmock.h>

#include "cli/tests/program.hpp"
#include "properties/result/folder.hpp"

namespace slipcheck {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

using OutFolders = Program;
using SlowLog = Program;

const Words rolling{"--engine", "float:lever_arm=midpoint", "--law", "rolling-end-state", "--out", "o"};
const Words passing{"check", "pushed-cube", "--out", "o"};

std::map<std::string, std::string> files_in(const fs::path& folder) {
  std::map<std::string, std::string> files;
  for (const fs::path& file : fs::directory_iterator(folder)) files[file.filename()] = read_file(file);
  return files;
}

TEST_F(OutFolders, AreRefusedIfAReportThereIsSomeoneElses) {
  for (const char* name : {"index.html", "results.json", "summary.md", "junit.xml"}) {
    const std::string theirs = R"({"title": "# my slipcheck: notes"})";
    write_file_atomically(at("o") / name, theirs);
    const Ending refused = run(passing);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr(std::string(name) + ": this file is not slipcheck's"));
    EXPECT_EQ(files_in(at("o")), (std::map<std::string, std::string>{{name, theirs}}));
    fs::remove_all(at("o"));
  }
  // Ours, under each headline.
  EXPECT_EQ(run({"check", "pushed-cube", "--engine", "exec:false", "--out", "o"}).status, 3);
  EXPECT_EQ(run(Words{"check", "--trials", "30"} + rolling).status, 1);
  EXPECT_EQ(run(passing).status, 0);
  EXPECT_EQ(run(passing).status, 0);
}

TEST_F(OutFolders, ExportRefusesItsOwnInputUnderAnyName) {
  const std::string text = read_file(SLIPCHECK_SOURCE_DIR "/cases/pushed-cube.toml");
  write_file_atomically(at("a.toml"), text);
  fs::create_symlink("a.toml", at("link.hdf5"));
  for (const char* out : {"a.toml", "./a.toml", "link.hdf5"})
    EXPECT_EQ(run({"export", "a.toml", "--out", out}).status, 2);
  EXPECT_EQ(read_file(at("a.toml")), text);
}

TEST_F(OutFolders, KeepACampaignThroughACheckAnotherSeedAndAShorterRun) {
  ASSERT_EQ(run(Words{"fuzz", "--trials", "60"} + rolling).status, 1);
  const auto found = files_in(at("o/failures"));
  run(Words{"check", "--trials", "30"} + rolling);
  run(passing);
  EXPECT_EQ(files_in(at("o/failures")), found);
  run(Words{"fuzz", "--trials", "20", "--seed", "2"} + rolling);
  run(Words{"fuzz", "--trials", "10"} + rolling);
  EXPECT_THAT(run(Words{"fuzz", "--trials", "70"} + rolling).err,
              HasSubstr("resuming the campaign in o after 60 trials"));
  EXPECT_THAT(run(Words{"fuzz", "--trials", "30", "--seed", "2"} + rolling).err, HasSubstr("resuming"));
}

TEST_F(OutFolders, AreRefusedWhileBusyButNotAfterAKill) {
  Ending second;
  signal_when({"fuzz", "--time", "100", "--law", "linear-momentum", "--out", "o"}, SIGKILL, [&] {
    if (!has_results(at("o"))) return false;
    second = run(passing);
    return true;
  });
  EXPECT_EQ(second.status, 2);
  EXPECT_THAT(second.err, HasSubstr("in use by another run"));
  EXPECT_EQ(run(passing).status, 0);
  EXPECT_FALSE(fs::exists(at("o/.slipcheck.lock")));
}

TEST_F(OutFolders, LoseTheirStaleFilesAndNoneOfTheUsers) {
  const Words failing = Words{"check", "--trials", "30"} + rolling;
  run(failing);
  const Failure failure = load_results(at("o")).results[0].tally.failures.at(0);
  const fs::path shrunk = at("o") / failure.simplest.file;
  const std::string edited = read_file(shrunk) + "# my note\n";
  write_file_atomically(shrunk, edited);
  write_file_atomically(at("o/failures/mine.toml"), "mine");
  write_file_atomically(at("o/failures/.slipcheck-0123456789abcdef.tmp"), "half");
  EXPECT_THAT(run(failing).err, HasSubstr("had been edited"));
  run(passing);
  std::vector<std::string> left;
  for (const auto& [name, text] : files_in(at("o/failures"))) left.push_back(text);
  EXPECT_THAT(left, testing::UnorderedElementsAre("mine", edited));

  // A replay into the same folder takes neither its input nor the scenes that may be replayed next.
  run(failing);
  EXPECT_EQ(run({"check", shrunk, "--out", "o"}).status, 0);
  EXPECT_TRUE(fs::exists(shrunk) && fs::exists(at("o") / failure.worst.file));
}

TEST_F(SlowLog, ShowsLifeWithoutATerminalEvenWhileAnEngineIsSilent) {
  const std::string greeting =
      R"({"protocol":1,"name":"a","version":"1","precision":"float64","pairs":[],"features":[]})";
  const std::string silent = "exec:sh -c " + shell_word("echo " + shell_word(greeting) + "; cat >/dev/null");
  const Ending ending = signal_when({"check", "--engine", silent, "--timeout", "100"}, SIGINT,
                                    [&] { return fs::exists(at("stderr")) && !fs::is_empty(at("stderr")); });
  EXPECT_THAT(ending.err, testing::StartsWith("slipcheck: after 10 s: "));
  EXPECT_EQ(ending.err.find_first_of("\r\x1b"), std::string::npos);
}

}  // namespace
}  // namespace slipcheck
