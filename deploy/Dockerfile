# From the repository's root: docker build --file deploy/Dockerfile --tag moot .

FROM debian:bookworm-slim AS prosody
RUN apt-get update \
    && apt-get install --yes --no-install-recommends lua-unbound openssl prosody \
    && rm -rf /var/lib/apt/lists/*
COPY deploy/prosody.cfg.lua /etc/moot/
COPY deploy/add-account /usr/local/bin/
ENV MOOT_INTERFACES="*"
USER prosody
EXPOSE 5222
CMD ["prosody", "-F", "--config", "/etc/moot/prosody.cfg.lua"]

FROM python:3.12-slim-bookworm AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY protocols protocols
COPY agents agents
COPY platform platform
RUN python -m venv /opt/moot && /opt/moot/bin/pip install --no-cache-dir .

FROM python:3.12-slim-bookworm AS moot
COPY --from=build /opt/moot /opt/moot
ENV PATH="/opt/moot/bin:$PATH"
RUN useradd --uid 1000 --create-home --home-dir /data moot
USER moot
WORKDIR /data
ENTRYPOINT ["moot"]
CMD ["--help"]
