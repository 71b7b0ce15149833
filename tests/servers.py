"""Real XMPP servers for tests and benchmarks, configured as in deploy/ or as by Debian."""

import json
import os
import pwd
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from ruamel.yaml import YAML

from moot_agents.xmpp.account import Account

DEPLOY = Path(__file__).parent.parent / "deploy"
DOMAIN, LOOPBACK = "localhost", "127.0.0.1"
START_SECONDS = 60

# Debian 12's settings, less all that listens on another port or reaches another server.
STOCK_PROSODY = """
modules_enabled = {
    "disco", "roster", "saslauth", "tls", "blocklist", "bookmarks", "carbons", "limits", "pep",
    "private", "smacks", "vcard4", "vcard_legacy", "csi_simple", "invites", "invites_adhoc",
    "invites_register", "ping", "register", "time", "uptime", "version", "admin_adhoc",
}
modules_disabled = { "s2s", "s2s_auth_certs" }
limits = { c2s = { rate = "10kb/s" } }
authentication = "internal_hashed"

interfaces = { ENV_MOOT_INTERFACES }
c2s_ports = { tonumber(ENV_MOOT_PORT) }
http_ports = {}
https_ports = {}
data_path = ENV_MOOT_DATA
certificates = ENV_MOOT_CERTIFICATES
log = { info = "*console" }
allow_registration = ENV_MOOT_REGISTER_FROM ~= ""
VirtualHost(ENV_MOOT_DOMAIN)
"""
STOCK_EJABBERD = """
hosts: [DOMAIN]
certfiles: CERTIFICATES
acme: {auto: false}
loglevel: info
listen:
  - module: ejabberd_c2s
    ip: INTERFACE
    port: PORT
    max_stanza_size: 262144
    shaper: c2s_shaper
    starttls_required: true
s2s_access: none
disable_sasl_mechanisms: [digest-md5, X-OAUTH2]
auth_password_format: scram
shaper:
  normal: {rate: 3000, burst_size: 20000}
shaper_rules:
  max_user_sessions: 10
  max_user_offline_messages: 100
  c2s_shaper: normal
modules:
  mod_blocking: {}
  mod_caps: {}
  mod_carboncopy: {}
  mod_client_state: {}
  mod_disco: {}
  mod_fail2ban: {}
  mod_last: {}
  mod_offline: {access_max_user_messages: max_user_offline_messages}
  mod_ping: {}
  mod_pres_counter: {count: 5, interval: 60}
  mod_privacy: {}
  mod_roster: {versioning: true}
  mod_stream_mgmt: {resend_on_timeout: if_offline}
"""


class Server:
    """A server process with a folder of its own. Under root it runs as nobody."""

    READY: str

    def __init__(self, folder, passwords, host, namespace):
        self.folder, self.log = folder, folder / "server.log"
        self.certificates = folder / "certificates"
        self.ca_file = str(self.certificates / "ca.pem")
        with socket.create_server((LOOPBACK, 0)) as probe:
            self.address = host, probe.getsockname()[1]
        self.passwords = passwords
        self.command, self.environment = [], {"PATH": os.environ["PATH"], "HOME": str(folder)}
        self._prefix = ["ip", "netns", "exec", namespace] if namespace else []
        self._process = None
        issue = [DEPLOY / "make-certificate", DOMAIN, self.certificates]
        subprocess.run(issue, check=True, stdout=subprocess.DEVNULL)

    def password(self, user):
        return self.passwords[user]

    def account(self, user):
        return Account(f"{user}@{DOMAIN}", self.password(user), self.address, self.ca_file)

    @property
    def pid(self):
        return self._process.pid

    def start(self):
        """Start, or start again on the same port; return once logins are taken."""
        command = [*self._prefix, *self.as_its_user(), *self.command]
        with self.log.open("w") as log:
            self._process = subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + START_SECONDS
        while self.READY.format(*self.address) not in (said := self.log.read_text()):
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{self.command[0]} did not start:\n{said}")
            time.sleep(0.01)

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    def as_its_user(self):
        """The words that run a command as the user who owns the folder."""
        if os.geteuid() != 0:
            return []
        nobody = pwd.getpwnam("nobody")
        for path in (self.folder, *self.folder.rglob("*")):
            os.chown(path, nobody.pw_uid, nobody.pw_gid)
        return ["setpriv", f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups"]


class Prosody(Server):
    READY = "Activated service 'c2s' on [{}]:{}"

    def configure(self, register_from, referees, stock):
        self.config = shutil.copy(DEPLOY / "prosody.cfg.lua", self.folder)
        if stock:
            Path(self.config).write_text(STOCK_PROSODY)
        self.command = ["prosody", "-F", "--config", self.config]
        self.environment |= {
            "MOOT_DOMAIN": DOMAIN,
            "MOOT_INTERFACES": self.address[0],
            "MOOT_PORT": str(self.address[1]),
            "MOOT_DATA": str(self.folder),
            "MOOT_CERTIFICATES": str(self.certificates),
            "MOOT_REGISTER_FROM": " ".join(register_from),
            "MOOT_REFEREES": " ".join(referees),
        }
        # prosodyctl would start a process for each account. Prosody hashes these at first login.
        accounts = self.folder / DOMAIN / "accounts"
        accounts.mkdir(parents=True)
        for user, password in self.passwords.items():
            name = "".join(chr(b) if bytes([b]).isalnum() else f"%{b:02x}" for b in user.encode())
            (accounts / f"{name}.dat").write_text(f'return {{ password = "{password}" }}')


class Ejabberd(Server):
    READY = "accounts are ready"

    def configure(self, register_from, referees, stock):
        site = YAML(typ="safe").load(DEPLOY / "ejabberd-site.yml")
        site["include_config_file"] = shutil.copy(DEPLOY / "ejabberd.yml", self.folder)
        if stock:
            registration = "  mod_register: {}\n" if register_from else ""
            Path(site["include_config_file"]).write_text(STOCK_EJABBERD + registration)
        site["define_macro"] |= {
            "INTERFACE": self.address[0],
            "PORT": self.address[1],
            "CERTIFICATES": [str(self.certificates / f"{DOMAIN}.{end}") for end in ("crt", "key")],
            "REGISTER_FROM": register_from,
            "REFEREES": list(referees),
        }
        (self.folder / "site.yml").write_text(json.dumps(site))
        accounts = (f'{{<<"{u}"/utf8>>, <<"{p}">>}}.\n' for u, p in self.passwords.items())
        (self.folder / "accounts").write_text("".join(accounts))
        register = f"""
            {{ok, Accounts}} = file:consult("accounts"),
            [ejabberd_auth:try_register(U, <<"{DOMAIN}">>, P) || {{U, P}} <- Accounts],
            io:format("{self.READY}~n")."""
        # With no node name Erlang starts neither epmd nor distribution. Idle schedulers would spin.
        flags = "-noinput +Bd +sbwt none +sbwtdcpu none +sbwtdio none -s ejabberd"
        self.command = ["erl", *flags.split(), "-eval", register]
        self.environment |= {
            "ERL_LIBS": str(next(Path("/usr/lib").glob("*/ejabberd-*")).parent),
            "ERL_CRASH_DUMP_BYTES": "0",
            "EJABBERD_CONFIG_PATH": str(self.folder / "site.yml"),
            "EJABBERD_LOG_PATH": str(self.folder / "ejabberd.log"),
        }


@contextmanager
def _running(
    kind,
    users,
    *,
    password=None,
    registration=False,
    referees=("referee",),
    inside=(LOOPBACK, None),
    stock=False,
):
    """`password` is one for all users, `registration` lets loopback clients make accounts,
    `referees` have no rate limit, and `inside` is an address and its network namespace.
    `stock` gives Debian's limits, for referees too, with its offline storage and bans."""
    passwords = {user: password or secrets.token_urlsafe() for user in users}
    with tempfile.TemporaryDirectory(prefix="moot-server-") as folder:
        server = kind(Path(folder), passwords, *inside)
        server.configure([LOOPBACK] if registration else [], referees, stock)
        try:
            server.start()
            yield server
        finally:
            server.kill()


def prosody(users=(), **options):
    return _running(Prosody, users, **options)


def ejabberd(users=(), **options):
    return _running(Ejabberd, users, **options)
