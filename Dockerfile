# Debian, because the model's native libraries need glibc.
# The first stage has a C compiler, for the kernels.
FROM node:20-bookworm AS build
WORKDIR /app
COPY . .
# The image runs on the CPU, so the builds for GPUs and for other systems go.
RUN npm ci --no-audit --no-fund && npm prune --omit=dev --ignore-scripts && node native/trim.js node_modules && rm -r src native

FROM node:20-bookworm-slim
COPY --from=build /app /app
RUN ln -s /app/dist/main.js /usr/local/bin/graphtell && install -d -o node -g node /cache
ENV NODE_ENV=production GRAPHTELL_CACHE=/cache GRAPHTELL_DATA=/cache/data GRAPHTELL_HOST=0.0.0.0 GRAPHTELL_PORT=8080
# The image's user "node", by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
VOLUME /cache
EXPOSE 8080
# The first start downloads and converts the model.
HEALTHCHECK --start-period=15m CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.GRAPHTELL_PORT}/health`).then((reply) => process.exit(reply.ok ? 0 : 1))"]
ENTRYPOINT ["graphtell"]
CMD ["serve"]
