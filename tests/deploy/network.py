"""Hosts as network namespaces, on a bridge that touches nothing outside them."""

import secrets
import subprocess
from contextlib import ExitStack, contextmanager

SERVER = "server"


class Network:
    def __init__(self, parties):
        tag, hosts = secrets.token_hex(4), (SERVER, *parties)
        self.namespaces = {host: f"moot-{tag}-{host}" for host in hosts}
        self.addresses = {host: f"192.0.2.{number}" for number, host in enumerate(hosts, 1)}

    def on(self, host):
        """The words that run a command on a host."""
        return ["ip", "netns", "exec", self.namespaces[host]]

    def wire(self):
        self._ip(SERVER, "link add eth0 type bridge")
        for host, namespace in self.namespaces.items():
            if host != SERVER:
                pair = f"link add to-{host} type veth peer name eth0 netns {namespace}"
                self._ip(SERVER, pair, f"link set to-{host} master eth0 up")
            self._ip(host, f"address add {self.addresses[host]}/24 dev eth0", "link set eth0 up")

    @contextmanager
    def cut_off(self, *parties):
        """Lose every packet to and from these hosts. Dropped on arrival, no sender is told."""
        sources = dict.fromkeys(parties, (SERVER,)) | {SERVER: parties}
        for host, others in sources.items():
            drop = f"ip saddr {{ {', '.join(self.addresses[other] for other in others)} }} drop"
            chain = f"chain arrivals {{ type filter hook input priority 0; {drop}; }}"
            subprocess.run([*self.on(host), "nft", f"table ip cut {{ {chain}; }}"], check=True)
        yield
        for host in sources:
            subprocess.run([*self.on(host), "nft", "delete table ip cut"], check=True)

    def _ip(self, host, *commands):
        batch = ["ip", "-netns", self.namespaces[host], "-batch", "-"]
        subprocess.run(batch, input="\n".join(commands) + "\n", text=True, check=True)


@contextmanager
def network_of(parties):
    network = Network(parties)
    with ExitStack() as cleanup:
        for namespace in network.namespaces.values():
            subprocess.run(["ip", "netns", "add", namespace], check=True)
            cleanup.callback(subprocess.run, ["ip", "netns", "delete", namespace], check=True)
        network.wire()
        yield network
