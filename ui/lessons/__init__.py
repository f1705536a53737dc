"""The course. A lesson is data: the TOML files here, or a lecturer's own."""
