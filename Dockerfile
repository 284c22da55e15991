FROM python:3.14 AS build
WORKDIR /source
COPY . .
# The lock serves as constraints, so that the image gets its versions but no test tools.
RUN python -m venv /opt/neatlab && . /opt/neatlab/bin/activate \
    && pip install --no-cache-dir --constraint requirements.txt ".[postgres,gym,onnx]" setuptools swig \
    && pip install --no-cache-dir --no-build-isolation "gymnasium[box2d]"

FROM python:3.14-slim
COPY --from=build /opt/neatlab /opt/neatlab
RUN useradd --create-home --uid 1000 neatlab \
    && install --directory --owner neatlab /data /home/neatlab/.cache
ENV PATH=/opt/neatlab/bin:$PATH NEATLAB_DATA_DIR=/data PYTHONUNBUFFERED=1
USER neatlab
WORKDIR /data
EXPOSE 8000
CMD ["neatlab", "serve", "--host", "0.0.0.0", "--no-browser"]
