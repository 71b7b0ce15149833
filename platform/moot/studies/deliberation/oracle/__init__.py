"""What a deliberation should decide, worked out literally from everything that its parties know.

It judges the agents, so it shares no reasoning with them: it takes parsed formulas, cells and the
arithmetic of values. Only `requires`, `worth` and sums in rules use the evaluator of expressions.
Secrets are pooled like anything else.
"""

from moot.studies.deliberation.oracle.judgement import Judgement
from moot.studies.deliberation.oracle.worths import UNVALUED

__all__ = ["UNVALUED", "Judgement"]
