from tfdoctor.diagnose.logs.scan import Pattern
from tfdoctor.knowledge.cards import load_card
from tfdoctor.stacks import log_messages


def test_no_pattern_is_looked_for_by_letters_that_every_log_is_full_of():
    patterns = [Pattern(pattern.line) for id in log_messages() for pattern in load_card(id).patterns]
    assert [pattern.source for pattern in patterns if len(pattern.anchor) < 4] == []
