"""The `likelihood-lab` command. Flags that it does not know go on to Streamlit."""

import argparse
import os
import socket
import sys
from ipaddress import ip_address
from pathlib import Path

import psutil


def room_addresses() -> list[str]:
    """This computer's addresses, the likeliest for a room first. No other host is asked."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        (name.startswith(("docker", "br-", "veth", "virbr", "vmnet", "tun", "utun")), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    reachable = [
        address
        for _virtual, address in sorted(found)
        if not (ip_address(address).is_loopback or ip_address(address).is_link_local)
    ]
    return reachable or ["127.0.0.1"]


def main() -> None:
    parser = argparse.ArgumentParser(
        "likelihood-lab",
        description="Start Likelihood Lab.",
        epilog="Other flags, such as --server.port 8600, go to `streamlit run`.",
        allow_abbrev=False,
    )
    parser.add_argument("--room", action="store_true", help="serve everyone on your network")
    parser.add_argument("--lessons", type=Path, metavar="FILE", help="your own course, as TOML")
    ours, flags = parser.parse_known_args()
    if ours.lessons:
        if not ours.lessons.is_file():
            parser.error(f"there is no file {ours.lessons}")
        os.environ["LAB_LESSONS"] = str(ours.lessons.resolve())
    if ours.room:
        first, *others = room_addresses()
        flags = ["--server.address", "0.0.0.0", "--browser.serverAddress", first, *flags]
        print("Anyone on your network can open the lab at the address below.", flush=True)
        if others:
            print(f"This computer also answers at {', '.join(others)}.", flush=True)

    from streamlit.web import cli

    package = Path(__file__).parent
    home = package / "_app" if (package / "_app").is_dir() else package.parent  # wheel or checkout
    sys.argv = ["streamlit", "run", str(home / "app.py"), *flags]
    cli.main()


if __name__ == "__main__":
    main()
