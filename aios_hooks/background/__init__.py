"""Starting work that nobody watches, and recording how it went."""

# Set for an ingest engine's own run, which must not be remembered in turn. Every hook reads it, so it stands
# here, where it costs no further import.
ENGINE_VARIABLE = "AIOS_ENGINE_RUN"
