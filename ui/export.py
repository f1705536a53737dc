"""What a visitor takes from a view: its numbers, a script that makes them, and an offline page."""

import html
import re
from collections import defaultdict
from typing import Any

import orjson

from ui import player
from ui.calls import RESULT, Call
from ui.run import Run


def outcome(run: Run) -> tuple[Call, Any] | None:
    """The last call whose result has numbers."""
    with_numbers = [pair for pair in run.calls if callable(getattr(type(pair[1]), "numbers", None))]
    return with_numbers[-1] if with_numbers else None


def script(run: Run, last: Call) -> str:
    """Python that repeats `last` and the calls that it needs, and prints its numbers."""
    kinds = {call.key: type(result).__name__ for call, result in run.calls}
    imports: dict[str, set[str]] = defaultdict(set)
    variables: dict[str, str] = {}
    lines: list[str] = []

    def write(call: Call) -> str:
        if call.key not in variables:
            inputs = iter([write(need) for need in call.needs])
            for module, name in call.imports:
                imports[module].add(name)
            variable = {"Dataset": "data", "DataFrame": "frame"}.get(kinds[call.key], "part")
            variable += f"_{len(variables) + 1}" * (variable in variables.values())
            variables[call.key] = variable = "result" if call.key == last.key else variable
            line = f"{variable} = {call.function}({', '.join(call.arguments)})"
            if len(line) > 88:
                listed = "".join(f"    {argument},\n" for argument in call.arguments)
                line = f"{variable} = {call.function}(\n{listed})"
            lines.append(re.sub(RESULT, lambda _: next(inputs), line))
        return variables[call.key]

    write(last)
    where = " Run it in the folder that holds your file." * last.private
    heads = [f"from {m} import {', '.join(sorted(imports[m]))}" for m in sorted(imports)]
    tail = ["", "numbers = result.numbers()", "print(numbers.to_string(index=False))", ""]
    return "\n".join([f'"""A run from Likelihood Lab.{where}"""', "", *heads, "", *lines, *tail])


def offline_page(run: Run) -> str:
    """One HTML file, with the charts, the player and Plotly inside it."""
    options = orjson.dumps(run.players).decode().replace("<", "\\u003c")
    title = html.escape(run.heading)
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
body {{ max-width: 80rem; margin: 1rem auto; padding: 0 1rem; font-family: system-ui, sans-serif; }}
{player.CSS}</style>
<h2>{title}</h2>
{"".join(f"<section>{player.HTML}</section>" for _ in run.players)}
<script>{player.plotly_script()}</script>
<script type="module">
{player.JS}
window.labPlotly = Promise.resolve();
const sections = document.querySelectorAll("section");
{options}.forEach((data, i) => mount({{ data, parentElement: sections[i] }}));
</script>
</html>
"""
