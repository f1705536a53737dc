"""Results in, Plotly figures out. Nothing here trains."""
