# No image has been built from this file yet. See "Docker" in docs/guides/serving.md.
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/sightgraph && /opt/sightgraph/bin/pip install --no-cache-dir '/source[plan]'

FROM python:3.11-slim
COPY --from=build /opt/sightgraph /opt/sightgraph
RUN useradd --create-home --uid 1000 sightgraph && install -d -o sightgraph /data
USER sightgraph
# The kernels compile on first use, and the volume keeps them.
ENV PATH=/opt/sightgraph/bin:$PATH SIGHTGRAPH_PROJECT=/data/project NUMBA_CACHE_DIR=/data/kernels
VOLUME /data
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["sightgraph"]
# A container is reached only through the ports that `docker run` publishes.
CMD ["serve", "--host", "0.0.0.0", "--allow-host", "localhost"]
