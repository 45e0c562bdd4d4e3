FROM python:3.15-slim AS build

ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PATH=/opt/arbiter/bin:$PATH
WORKDIR /source
COPY constraints.txt ./
# PyPI's torch would bring several gigabytes of CUDA.
RUN python -m venv /opt/arbiter \
    && pip install --constraint constraints.txt --no-deps \
        --index-url https://download.pytorch.org/whl/cpu torch
COPY . .
RUN pip install --constraint constraints.txt ".[local]"


FROM python:3.15-slim

RUN useradd --uid 10001 --create-home arbiter \
    && install --directory --owner arbiter --group arbiter --mode 700 /data /data/models
COPY --from=build /opt/arbiter /opt/arbiter

# Loopback would be the container's own. Publish only the ports that you need.
ENV PATH=/opt/arbiter/bin:$PATH \
    ARBITER_DATA_DIR=/data \
    HF_HOME=/data/models \
    ARBITER_WEBHOOK_HOST=0.0.0.0 \
    ARBITER_HEALTH_HOST=0.0.0.0 \
    ARBITER_HEALTH_PORT=9464

USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8080 9464
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['ARBITER_HEALTH_PORT'])); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["arbiter"]
CMD ["serve"]
