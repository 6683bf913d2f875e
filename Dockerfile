# See docs/deployment.md. Each stage is for the image's own platform, since the jar and the CLI both hold native code.
FROM eclipse-temurin:17-jdk-noble AS jar
WORKDIR /source
COPY . .
ARG VERSION
RUN --mount=type=cache,target=/root/.m2 \
    ./mvnw --quiet --batch-mode -Dmaven.test.skip=true -Dmaven.compiler.failOnWarning=false ${VERSION:+"-Drevision=$VERSION"} package

# The native program needs no Node, and unlike npm's wrapper it gets the signals that are sent to it.
FROM node:22-bookworm-slim AS copilot
ARG COPILOT_VERSION=1.0.102
WORKDIR /cli
RUN npm install --prefix . --no-audit --no-fund --ignore-scripts "@github/copilot@$COPILOT_VERSION" \
    && cp "node_modules/@github/copilot-linux-$(node -p process.arch)/copilot" copilot

FROM eclipse-temurin:17-jre-noble
# curl is for the health check, and openssh-client signs commits.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl git openssh-client tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home reviewloop \
    && install -d -o reviewloop -g reviewloop -m 700 /data
COPY --from=copilot /cli/copilot /usr/local/bin/copilot
# The class data archive must come from the Java that will use it. Making it starts PostgreSQL, which refuses root.
RUN --mount=type=bind,from=jar,source=/source/app,target=/build \
    install -d -o reviewloop /opt/reviewloop \
    && runuser -u reviewloop -- /build/unpack "$JAVA_HOME/bin/java" /build/target/reviewloop.jar /opt/reviewloop \
    && chown -R root:root /opt/reviewloop
COPY docker/reviewloop /usr/local/bin/reviewloop

# The image has no toolchains, and a container cannot confine a build by default, so the pull request's checks judge fixes.
ENV REVIEWLOOP_DATA_DIR=/data \
    REVIEWLOOP_VERIFY_MODE=ci \
    SERVER_ADDRESS=0.0.0.0 \
    LC_ALL=C.UTF-8
USER 10001
WORKDIR /home/reviewloop
VOLUME /data
EXPOSE 8080

# The service writes its scheme and port to that file. Its certificate, if it has one, does not name loopback.
HEALTHCHECK --interval=15s --timeout=5s --start-period=90s \
    CMD ["sh", "-c", "curl --fail --silent --insecure --noproxy '*' \"$(cat \"$REVIEWLOOP_DATA_DIR/address\")/actuator/health\" || exit 1"]

# tini reaps what workers and builds leave behind, which Java would not.
ENTRYPOINT ["tini", "--", "reviewloop"]
CMD ["serve"]
