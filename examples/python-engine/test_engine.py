import slipcheck

test_contact = slipcheck.Gate("engine.py", trials=100)
