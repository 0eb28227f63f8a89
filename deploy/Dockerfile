# From the top of the checkout: docker build -f deploy/Dockerfile -t suchlike .
FROM python:3.11-slim AS build
WORKDIR /source
COPY README.md constraints.txt pyproject.toml ./
COPY crawler crawler
COPY extractor extractor
COPY ranker ranker
COPY suchlike suchlike
RUN python -m venv /opt/venv && /opt/venv/bin/pip install --no-cache-dir -c constraints.txt .

FROM python:3.11-slim
RUN useradd --uid 10001 --user-group --no-log-init --create-home suchlike
COPY --from=build /opt/venv /opt/venv
COPY --chmod=755 deploy/health.py /opt/health.py
ENV PATH=/opt/venv/bin:$PATH PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /home/suchlike
ENTRYPOINT ["suchlike"]
CMD ["worker"]
