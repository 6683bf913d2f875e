package io.reviewloop.workspace.git;

import io.reviewloop.platform.Lists;
import io.reviewloop.platform.http.HttpClientFactory;
import io.reviewloop.platform.process.DiskSpace;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.util.StreamUtils;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Downloads Git LFS objects through the batch API. It follows no redirects, which could leak the token. */
record LfsClient(GitRemote remote) {
    private static final int BATCH_SIZE = 100;
    private static final MediaType LFS_JSON = MediaType.valueOf("application/vnd.git-lfs+json");
    private static final String CONTENT_UNAVAILABLE = "the LFS server does not hand out the content";
    private static final RestClient HTTP = RestClient.builder()
            .requestFactory(
                    HttpClientFactory.ofProcess().requestFactory(Duration.ofSeconds(10), Duration.ofMinutes(10)))
            .build();

    /** Stores each object in its file. Returns the reason for each object that could not be downloaded. */
    Map<LfsPointer, String> download(Map<LfsPointer, Path> wanted) {

        Map<LfsPointer, String> failures = new HashMap<>();
        try {
            for (List<LfsPointer> batch : Lists.batches(List.copyOf(wanted.keySet()), BATCH_SIZE)) {
                Map<String, JsonNode> links = links(batch);
                for (LfsPointer pointer : batch) {
                    JsonNode link = links.get(pointer.oid());
                    Optional<String> failure = link == null
                            ? Optional.of(CONTENT_UNAVAILABLE + remote.describeAccess())
                            : download(pointer, link, Objects.requireNonNull(wanted.get(pointer)));
                    failure.ifPresent(why -> failures.put(pointer, why));
                }
            }
        } catch (RestClientException | JacksonException | IllegalArgumentException e) {
            // The cause is dropped, because its message would quote a signed download link.
            throw unreachable("the connection failed, or the answer could not be read");
        }
        return failures;
    }

    /** The download actions by object id. An object that the server refuses has no entry. */
    private Map<String, JsonNode> links(List<LfsPointer> batch) {
        return remote.withAuthorization(authorization -> requestLinks(batch, authorization), Optional::isEmpty)
                .orElseThrow(() -> new GitException(
                        GitException.Kind.UNAUTHORIZED,
                        "The LFS server of %s rejected the token (401). Replace it if it has expired or been revoked."
                                .formatted(remote.url())));
    }

    /** Empty if the server rejects the token. */
    private Optional<Map<String, JsonNode>> requestLinks(List<LfsPointer> batch, Optional<String> authorization) {
        Map<String, JsonNode> links = new HashMap<>();
        Map<String, Object> body = Map.of("operation", "download", "transfers", List.of("basic"), "objects", batch);
        return HTTP.post()
                .uri(URI.create(remote.url() + "/info/lfs/objects/batch"))
                .accept(LFS_JSON)
                .contentType(LFS_JSON)
                .headers(headers -> authorization.ifPresent(value -> headers.set(HttpHeaders.AUTHORIZATION, value)))
                .body(JsonMapper.shared().writeValueAsBytes(body))
                .exchangeForRequiredValue((request, response) -> {
                    int status = response.getStatusCode().value();
                    if (status == 401 && authorization.isPresent()) {
                        return Optional.empty();
                    }
                    if (succeeded(status)) {
                        for (JsonNode object :
                                JsonMapper.shared().readTree(response.getBody()).path("objects")) {
                            JsonNode link = object.path("actions").path("download");
                            if (link.isObject()) {
                                links.put(object.path("oid").asString(""), link);
                            }
                        }
                    }
                    return Optional.of(links);
                });
    }

    /** The link usually leads to another host, so the request carries only the headers that came with the link. */
    private Optional<String> download(LfsPointer pointer, JsonNode link, Path file) {
        String href = link.path("href").asString("");
        if (!href.startsWith("https://")
                && !(href.startsWith("http://") && remote.url().startsWith("http://"))) {
            return Optional.of("the LFS server gave a download link that is not HTTPS");
        }
        return HTTP.get()
                .uri(URI.create(href))
                .headers(headers ->
                        link.path("header").forEachEntry((name, value) -> headers.set(name, value.asString(""))))
                .exchangeForRequiredValue((request, response) ->
                        succeeded(response.getStatusCode().value())
                                ? store(pointer, response.getBody(), file)
                                : Optional.of(CONTENT_UNAVAILABLE));
    }

    private static Optional<String> store(LfsPointer pointer, InputStream content, Path file) throws IOException {
        DiskSpace.requireRoom(file.resolveSibling("."));
        Path partial = file.resolveSibling("partial");
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            long size;
            try (OutputStream out = new DigestOutputStream(Files.newOutputStream(partial), digest)) {
                // The range is inclusive, so one extra byte is read from content that is too large.
                size = StreamUtils.copyRange(content, out, 0, pointer.size());
            } catch (IOException e) {
                DiskSpace.throwIfFull(partial);
                throw e;
            }
            if (size != pointer.size()
                    || !HexFormat.of().formatHex(digest.digest()).equals(pointer.oid())) {
                return Optional.of("the content on the LFS server does not match the recorded size and checksum");
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
            return Optional.empty();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        } finally {
            Files.deleteIfExists(partial);
        }
    }

    /** Throws for a temporary failure. 501 (no LFS support), 507 and 509 (quota used up) are permanent. */
    private boolean succeeded(int status) {
        if (status == 408 || status == 429 || (status >= 500 && status != 501 && status != 507 && status != 509)) {
            throw unreachable("the server answered " + status);
        }
        return status == 200;
    }

    private GitException unreachable(String why) {
        return new GitException(
                GitException.Kind.UNREACHABLE,
                "The LFS files of %s could not be downloaded: %s.".formatted(remote.url(), why));
    }
}
