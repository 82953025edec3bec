"""The part of an ingest that needs a model: its brief, its plan, and the gate that judges the plan."""
