"""Which addresses a link may lead to."""

from collections.abc import Collection
from ipaddress import IPv6Address, ip_address, ip_network

from yarl import URL

_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# Python calls these global, in some versions or all. The last is Azure's host agent.
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32")))


def is_public(text: str) -> bool:
    try:
        address = ip_address(text)
    except ValueError:
        return False
    if isinstance(address, IPv6Address):
        if address in _NAT64:
            return is_public(str(ip_address(address.packed[-4:])))
        return address in _GLOBAL_UNICAST and address.is_global and not address.sixtofour
    special = address.is_multicast or any(address in network for network in _SPECIAL)
    return address.is_global and not special


def is_listed(url: URL, hosts: Collection[str]) -> bool:
    """An entry is a host, which opens all its ports, or host:port."""
    names = {url.host, url.raw_host, url.host_subcomponent}
    names |= {f"{name}:{url.port}" for name in names}
    return any(host.lower() in names for host in hosts)
