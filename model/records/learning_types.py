"""The host's learning types: how long each lives, and whether an agent may propose it."""

from typing import NamedTuple


class TypeRule(NamedTuple):
    lifetime_days: int
    proposable: bool = True


REGISTRY = {
    "anti-pattern": TypeRule(90),
    "architecture-pattern": TypeRule(90),
    "autonomy-verdict": TypeRule(90, proposable=False),
    "autopilot-effectiveness": TypeRule(90),
    "convention": TypeRule(90),
    "design-pattern": TypeRule(90),
    "domain-regression": TypeRule(60),
    "effective-sizing": TypeRule(45),
    "fragile-file": TypeRule(45),
    "fragile-pattern": TypeRule(45, proposable=False),
    "hardware-pattern": TypeRule(60),
    "mode-selector-accuracy": TypeRule(30),
    "proven-pattern": TypeRule(90),
    "recurring-issue": TypeRule(45),
    "stagnation-class-frequency": TypeRule(60, proposable=False),
    "workflow-pattern": TypeRule(90),
}
UNKNOWN_TYPE = TypeRule(60, proposable=False)
LASTING_DAYS = 3650  # the life of a learning that nothing would renew
OLDER_NAMES = {"gotcha": "anti-pattern", "pattern": "proven-pattern"}

PROPOSABLE_TYPES = tuple(name for name, rule in REGISTRY.items() if rule.proposable)


def lifetime_days(type_name: str) -> int:
    """Returns how many days the host keeps a learning of this type."""
    return REGISTRY.get(type_name, UNKNOWN_TYPE).lifetime_days
