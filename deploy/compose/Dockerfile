FROM python:3.12-bookworm AS build
COPY . /source
RUN python -m venv /opt/blogrec && /opt/blogrec/bin/pip install --no-cache-dir "/source[mysql]"

FROM python:3.12-slim-bookworm
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 libmariadb3 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --user-group blogrec \
    && install -d -o blogrec -g blogrec -m 700 /var/lib/blogrec /backups
COPY --from=build /opt/blogrec /opt/blogrec
ENV PATH=/opt/blogrec/bin:$PATH BLOGREC_HOME=/var/lib/blogrec
# Where the text model is downloaded to: writable, and left out of backups.
ENV HF_HOME=/var/lib/blogrec/text-model/hub
USER blogrec
EXPOSE 8000
CMD ["blogrec", "serve", "--bind", "0.0.0.0:8000"]
