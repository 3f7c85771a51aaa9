# The server, with its kernels compiled ahead, run without root. See docs/operation.md.
# .ci/wheel runs these steps outside a container, so keep every path under /opt/loveletter.
FROM python:3.11-slim-bookworm

WORKDIR /opt/loveletter/source
COPY pyproject.toml requirements.lock README.md LICENSE ./
COPY solver solver
COPY server server
RUN python -m venv /opt/loveletter/venv && \
    /opt/loveletter/venv/bin/pip install --quiet --no-cache-dir --constraint requirements.lock .

# The image may run on another kind of processor than the one that builds it.
ARG CPU=generic
ENV PATH=/opt/loveletter/venv/bin:$PATH \
    NUMBA_CPU_NAME=$CPU \
    NUMBA_CPU_FEATURES="" \
    LOVELETTER_CACHE=/opt/loveletter/cache \
    LOVELETTER_HOME=/opt/loveletter/data \
    LOVELETTER_GRPC=0.0.0.0:50051 \
    LOVELETTER_HTTP=0.0.0.0:8051
RUN loveletter compile && chmod -R a+rX /opt/loveletter/cache && \
    install -d -o 10001 /opt/loveletter/data

USER 10001
VOLUME /opt/loveletter/data
EXPOSE 50051 8051
ENTRYPOINT ["loveletter-server"]
