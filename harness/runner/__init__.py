"""From a run's options to stored predictions.

RunConfig -> prepare(task, protocol) -> PlannedRun -> Job -> UnitRecord -> Run
"""
