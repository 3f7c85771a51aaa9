"""`loveletter-server --phone`: where a phone finds this machine, and a link that signs it in."""

import ipaddress
import secrets
import socket
from urllib.parse import urlencode, urlsplit

import psutil
import segno
import typer

from loveletter.errors import LoveLetterError
from loveletter_server.runtime.settings import Address

# A home's router mostly gives out the first. Containers and VPNs mostly use the others.
_PRIVATE = [*map(ipaddress.ip_network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12"))]
_VIRTUAL = ("br-", "bridge", "docker", "tun", "utun", "vbox", "veth", "virbr", "vmnet", "wg")
_EVERYWHERE = ("0.0.0.0", "::")


def local_host() -> str:
    """This machine's address on a private network, from its own interfaces. Nothing is sent."""
    states = psutil.net_if_stats()
    found = [
        (name.lower().startswith(_VIRTUAL), rank, each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        for rank, network in enumerate(_PRIVATE)
        if each.family == socket.AF_INET
        and (name not in states or states[name].isup)
        and ipaddress.ip_address(each.address) in network
    ]
    if not found:
        raise LoveLetterError(
            "this machine is on no private network: join the phone's, or give --http HOST:PORT"
        )
    return str(min(found)[-1])


def fresh_token() -> str:
    return secrets.token_hex(12)


def invite(url: str, token: str) -> None:
    """The link's secrets are in its fragment, which a browser never sends."""
    from loveletter.coach.profiles.folders import find_profile, keyed

    parts, profile = urlsplit(url), keyed(find_profile())
    if parts.hostname in _EVERYWHERE:
        url = f"{parts.scheme}://{Address(local_host(), parts.port or 0)}/"
    link = f"{url}#advisor?{urlencode({'key': profile.key, 'token': token})}"
    typer.echo("Scan this with a phone on the same network, or open the link:")
    try:
        segno.make_qr(link).terminal(compact=True)
    except UnicodeEncodeError:  # The output has no half blocks.
        segno.make_qr(link).terminal()
    typer.echo(f"{link}\nWhoever has it can use this server, as {profile.name}.")
    if parts.scheme == "http":
        typer.echo("Without TLS, others on the network can read it: use one that you trust.")
