"""The part of an ingest that needs no model: batches, explicit statements, and applying a plan."""
