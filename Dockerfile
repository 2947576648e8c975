FROM python:3.14-slim

# The CPU build of torch is a tenth of the size of the default one.
RUN pip install --no-cache-dir torch --index-url https://download.pytorch.org/whl/cpu
COPY . /source
RUN pip install --no-cache-dir "/source[postgresql]" \
    && useradd --create-home risros \
    && install -d -o risros -m 700 /data

USER risros
WORKDIR /home/risros
ENV RISROS_HOME=/data/risros HF_HOME=/data/encoders
VOLUME /data
EXPOSE 8501
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8501/_stcore/health')"]
CMD ["risros", "serve", "--host", "0.0.0.0"]
