"""A browser on one host plays through `moot host` on another, directly and behind nginx."""

import shlex
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.deploy.network import SERVER, network_of
from tests.page.chromium import chromium
from tests.page.dialogues import EXAMPLES
from tests.page.hosted import hosted
from tests.servers import DEPLOY

pytestmark = pytest.mark.needs("root", "ip", "chromium", "nginx")

SEAT = EXAMPLES / "dinner.yaml", "--as", "ann"
NAME, ASCII_NAME = "Bücher.Test", "xn--bcher-kva.test"
# Whatever is not set is as nginx has it: responses are buffered, and Host is that of `proxy_pass`.
NGINX = """
daemon off;
master_process off;
pid nginx.pid;
error_log stderr info;
events {{}}
http {{
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    server {{
        listen {address}:443 ssl;
        ssl_certificate {name}.crt;
        ssl_certificate_key {name}.key;
        location /dinner/ {{ proxy_pass http://{address}:8000/; }}
    }}
}}
"""


@pytest.fixture(scope="module")
def network():
    with network_of(["phone"]) as network:
        subprocess.run([*network.on(SERVER), "ip", "link", "set", "lo", "up"], check=True)
        yield network


@pytest.fixture(scope="module")
def phone(network, tmp_path_factory):
    names = f"--host-resolver-rules=MAP {ASCII_NAME} {network.addresses[SERVER]}"
    command = [*network.on("phone"), shutil.which("chromium"), "--no-proxy-server", names]
    program = tmp_path_factory.mktemp("phone") / "chromium"
    program.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    program.chmod(0o700)
    with chromium(program) as browser:
        yield browser.new_page(ignore_https_errors=True)  # the authority is the test's own


@contextmanager
def nginx(network, folder):
    issue = [DEPLOY / "make-certificate", ASCII_NAME, folder]
    subprocess.run(issue, check=True, stdout=subprocess.DEVNULL)
    settings = folder / "nginx.conf"
    settings.write_text(NGINX.format(address=network.addresses[SERVER], name=ASCII_NAME))
    command = [*network.on(SERVER), "/usr/sbin/nginx", "-p", folder, "-c", settings]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert "[notice]" in (said := process.stderr.readline()), said  # it has its socket
            yield
        finally:
            process.kill()


def take_a_turn(phone, link):
    phone.goto(link)
    phone.click("#pass")
    expect(phone.locator("#move-list")).to_contain_text("ben proposes")


def test_a_link_works_from_another_host(network, phone):
    address = network.addresses[SERVER]
    with hosted(*SEAT, "--listen", address, on=network.on(SERVER)) as host:
        assert f"Anyone who can reach http://{address}:" in host.banner
        take_a_turn(phone, host.links["ann"])


def test_a_link_works_behind_a_proxy_that_adds_tls(network, phone, tmp_path):
    where = "--listen", f"{network.addresses[SERVER]}:8000", "--url", f"https://{NAME}:443/dinner"
    with nginx(network, tmp_path), hosted(*SEAT, *where, on=network.on(SERVER)) as host:
        assert host.links["ann"].startswith(f"https://{ASCII_NAME}/dinner/?token=")
        take_a_turn(phone, host.links["ann"])
