"""Writing notes: project notes, the wiki, sources, the Knowledge Map and hot.md."""
