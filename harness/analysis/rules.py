"""The rules by which a difference between classes is called significant."""

from typing import NamedTuple


class Rule(NamedTuple):
    name: str
    per_text: bool  # each text is an observation, even if its author has others
    equal_variances: bool  # Student's t and the correlation's own p decide, without Welch's test
    fewest_expected: int  # a feature is tested if the smaller class should have this many users

    @property
    def t_test(self) -> str:
        return "Student's t" if self.equal_variances else "Welch's t"


STRICT = Rule("strict", per_text=False, equal_variances=False, fewest_expected=5)  # Cochran's 5
# Ilias 2024, tables 4.3, 5.4 and 5.7.
THESIS = Rule("thesis", per_text=True, equal_variances=True, fewest_expected=0)
RULES = {rule.name: rule for rule in (STRICT, THESIS)}
