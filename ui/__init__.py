"""Everything that knows about Streamlit."""
