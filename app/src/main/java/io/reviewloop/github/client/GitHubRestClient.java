package io.reviewloop.github.client;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.auth.GitHubApiAccess;
import io.reviewloop.github.client.GitHubException.Kind;
import io.reviewloop.github.ratelimit.WriteDeadline;
import io.reviewloop.platform.messages.ConnectionFailureText;
import io.reviewloop.platform.messages.TextFormat;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.client.RestClient;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Calls GitHub's REST API for features that GraphQL lacks. Every failure becomes a {@link GitHubException}. */
public final class GitHubRestClient {
    private record RestResponse(HttpStatusCode status, HttpHeaders headers, JsonNode json) {
        String message() {
            return TextFormat.asSentence(TextFormat.truncate(
                    TextFormat.oneLine(String.join(": ", json.findValuesAsString("message"))), 300));
        }
    }

    private final GitHubApiAccess access;
    private final String permissionRemedy;
    private final RestClient client;

    /** {@code permissionRemedy} is the advice to show when GitHub forbids a call or hides its resource. */
    public GitHubRestClient(GitHubApiAccess access, String permissionRemedy) {
        this.access = access;
        this.permissionRemedy = permissionRemedy;
        this.client = access.authenticatedClient()
                .requestInterceptor(WriteDeadline.interceptor(access.createRequestFactory()))
                .baseUrl(access.host().rest())
                .defaultHeader("Accept", "application/vnd.github+json")
                .defaultHeader("X-GitHub-Api-Version", "2022-11-28")
                .defaultStatusHandler(status -> true, (request, response) -> {})
                .build();
    }

    /** The values are URL-encoded and fill the placeholders in the path. */
    public JsonNode get(String path, Object... values) {
        return requireJson(send(client.get().uri(path, values)));
    }

    public JsonNode post(Map<String, Object> body, String path, Object... values) {
        return requireJson(send(buildPost(body, path, values)));
    }

    /** Sends a POST that must not take effect after its deadline. */
    JsonNode write(WriteDeadline deadline, Map<String, Object> body, String path, Object... values) {
        return deadline.enforce(
                call -> requireJson(send(buildPost(body, path, values).attribute(WriteDeadline.ATTRIBUTE, call))));
    }

    /** Like {@link #write}, for a call that takes no input and whose response may be empty. */
    void writeWithoutBody(WriteDeadline deadline, String path, Object... values) {
        deadline.enforce(call ->
                requireSuccess(send(buildPost(Map.of(), path, values).attribute(WriteDeadline.ATTRIBUTE, call))));
    }

    private RestClient.RequestBodySpec buildPost(Map<String, Object> body, String path, Object... values) {
        return client.post()
                .uri(path, values)
                .contentType(MediaType.APPLICATION_JSON)
                .body(GitHubJson.JSON.writeValueAsBytes(body));
    }

    /** Returns the download URL that GitHub redirects to, or empty if there is no redirect. */
    Optional<URI> getRedirectLocation(String path, Object... values) {
        return Optional.ofNullable(
                send(client.get().uri(path, values)).headers().getLocation());
    }

    private RestResponse requireSuccess(RestResponse response) {
        if (!response.status().is2xxSuccessful()) {
            throw failure(response.status().value(), response.message());
        }
        return response;
    }

    private JsonNode requireJson(RestResponse response) {
        if (!requireSuccess(response).json().isContainer()) {
            throw unavailable("the response is not JSON");
        }
        access.rateLimit().recordResponse(response.headers());
        return response.json();
    }

    /** Throws for authentication and rate limit errors, and leaves any other status to the caller. */
    private RestResponse send(RestClient.RequestHeadersSpec<?> request) {
        access.rateLimit().requireNotLimited();
        ResponseEntity<byte[]> response = exchange(request);
        JsonNode json = parse(requireNonNullElse(response.getBody(), new byte[0]));
        var parsed = new RestResponse(response.getStatusCode(), response.getHeaders(), json);
        if (parsed.status().isError()) {
            access.throwIfLimitedOrSuspended(parsed.status().value(), parsed.headers(), parsed.message());
        }
        return parsed;
    }

    /** Uses its own thread, as Java 17 swallows an interrupt while reading a body, and the caller would not stop. */
    private ResponseEntity<byte[]> exchange(RestClient.RequestHeadersSpec<?> request) {
        var call = new FutureTask<>(() -> request.retrieve().toEntity(byte[].class));
        var thread = new Thread(call, "github-rest");
        thread.setDaemon(true);
        thread.start();
        try {
            return call.get();
        } catch (InterruptedException e) {
            throw new CancellationException("Interrupted while calling GitHub");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof GitHubException known
                    ? known
                    : unavailable(ConnectionFailureText.describe(e));
        }
    }

    private static JsonNode parse(byte[] body) {
        try {
            return GitHubJson.JSON.readTree(body);
        } catch (JacksonException e) {
            return GitHubJson.JSON.missingNode();
        }
    }

    private GitHubException failure(int status, String gitHubMessage) {
        String rejection = "GitHub rejected the call (%d). %s"
                .formatted(status, gitHubMessage)
                .strip();
        return switch (status) {
            case 402, 403 -> new GitHubException(Kind.FORBIDDEN, rejection + " " + permissionRemedy);
            // GitHub also returns 404 for a resource that the token may not see.
            case 404 -> new GitHubException(Kind.NOT_FOUND, rejection + " " + permissionRemedy);
            case 301, 307 -> new GitHubException(Kind.NOT_FOUND, rejection + " The repository has been renamed.");
            case 400, 409, 410, 413, 422 -> new GitHubException(Kind.REJECTED, rejection);
            default -> unavailable("HTTP " + status);
        };
    }

    public GitHubException unavailable(String cause) {
        return GitHubApiAccess.unavailable(access.host().rest(), cause);
    }
}
