package io.reviewloop.sandbox;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The download side of Git LFS. As on GitHub, the content comes from another host name than the batch API. */
final class LfsEndpoint {
    private static final String SIGNATURE = "X-Signature";

    private LfsEndpoint() {}

    static void batch(HttpExchange exchange, FakeRepository repository, byte[] input) throws IOException {
        List<Map<String, Object>> objects = HttpExchanges.JSON
                .readTree(input)
                .path("objects")
                .valueStream()
                .map(object -> describe(repository, object))
                .toList();
        HttpExchanges.send(
                exchange,
                200,
                "application/vnd.git-lfs+json",
                HttpExchanges.JSON.writeValueAsBytes(Map.of("transfer", "basic", "objects", objects)));
    }

    private static Map<String, Object> describe(FakeRepository repository, JsonNode object) {
        String oid = object.path("oid").asString();
        if (repository.lfsObject(oid).isEmpty()) {
            return Map.of("oid", oid, "error", Map.of("code", 404, "message", "Object does not exist"));
        }
        String href = repository.url().replace("127.0.0.1", "localhost") + ".git/lfs-storage/" + oid;
        return Map.of(
                "oid",
                oid,
                "size",
                object.path("size").asLong(),
                "actions",
                Map.of("download", Map.of("href", href, "header", Map.of(SIGNATURE, oid))));
    }

    /**
     * The storage host requires the header that came with the link, and rejects a request that carries GitHub's
     * credentials.
     */
    static void download(HttpExchange exchange, FakeRepository repository, String oid) throws IOException {
        byte[] content = repository.lfsObject(oid).orElse(null);
        if (content == null
                || !HttpExchanges.header(exchange, SIGNATURE).equals(oid)
                || !HttpExchanges.header(exchange, "Authorization").isEmpty()) {
            HttpExchanges.sendHtml(exchange, 403, "Forbidden");
        } else {
            HttpExchanges.send(exchange, 200, "application/octet-stream", content);
        }
    }
}
