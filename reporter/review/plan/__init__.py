"""The plan: what would make a release pass, and what it would cost.

limits.py     which criteria more budget can help
curves.py     the chance that a part meets one criterion, against the part's budget
parts.py      the budget that each part needs, and its other remedies
split.py      the way in: the plan for the whole release
"""
