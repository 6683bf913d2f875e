package io.reviewloop.github;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.GitHubException.Kind;
import io.reviewloop.model.Prose;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.client.RestClient;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Calls the REST API, for what GraphQL lacks. Each way to fail becomes a {@link GitHubException}. */
final class Rest {
    private record Answer(HttpStatusCode status, HttpHeaders headers, JsonNode json) {
        String message() {
            return Prose.sentence(
                    Prose.clip(Prose.oneLine(String.join(": ", json.findValuesAsString("message"))), 300));
        }
    }

    private final Access access;
    private final String needs;
    private final RestClient client;

    /** {@code needs} is the remedy for a call that GitHub forbids or hides. */
    Rest(Access access, String needs) {
        this.access = access;
        this.needs = needs;
        this.client = access.http()
                .requestInterceptor(WriteDeadline.interceptor(access.requests()))
                .baseUrl(access.host().rest())
                .defaultHeader("Accept", "application/vnd.github+json")
                .defaultHeader("X-GitHub-Api-Version", "2022-11-28")
                .defaultStatusHandler(status -> true, (request, response) -> {})
                .build();
    }

    /** The values fill the path's {@code {names}}, encoded. */
    JsonNode get(String path, Object... values) {
        return contentOf(send(client.get().uri(path, values)));
    }

    JsonNode post(Map<String, Object> body, String path, Object... values) {
        return contentOf(send(postOf(body, path, values)));
    }

    /** For a POST that must not take effect late. */
    JsonNode write(WriteDeadline deadline, Map<String, Object> body, String path, Object... values) {
        return deadline.enforce(
                call -> contentOf(send(postOf(body, path, values).attribute(WriteDeadline.ATTRIBUTE, call))));
    }

    /** Like {@link #write}, for a call that takes no input and whose answer may be empty. */
    void trigger(WriteDeadline deadline, String path, Object... values) {
        deadline.enforce(
                call -> successful(send(postOf(Map.of(), path, values).attribute(WriteDeadline.ATTRIBUTE, call))));
    }

    private RestClient.RequestBodySpec postOf(Map<String, Object> body, String path, Object... values) {
        return client.post()
                .uri(path, values)
                .contentType(MediaType.APPLICATION_JSON)
                .body(Wire.JSON.writeValueAsBytes(body));
    }

    /** Where GitHub sends a caller for a download. Empty if it has none for us. */
    Optional<URI> locationOf(String path, Object... values) {
        return Optional.ofNullable(
                send(client.get().uri(path, values)).headers().getLocation());
    }

    private Answer successful(Answer answer) {
        if (!answer.status().is2xxSuccessful()) {
            throw failure(answer.status().value(), answer.message());
        }
        return answer;
    }

    private JsonNode contentOf(Answer answer) {
        if (!successful(answer).json().isContainer()) {
            throw unavailable("the answer is not JSON");
        }
        access.budget().answered(answer.headers());
        return answer.json();
    }

    /** Throws for what concerns the credential, and leaves any other status to the caller. */
    private Answer send(RestClient.RequestHeadersSpec<?> request) {
        access.budget().check();
        ResponseEntity<byte[]> response = exchange(request);
        var answer = new Answer(
                response.getStatusCode(),
                response.getHeaders(),
                parse(requireNonNullElse(response.getBody(), new byte[0])));
        if (answer.status().isError()) {
            access.checkToken(answer.status().value(), answer.headers(), answer.message());
        }
        return answer;
    }

    /** On a thread of its own: Java 17 swallows an interrupt while it reads a body, and a caller that polls would never stop. */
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
                    : unavailable(NestedExceptionUtils.getMostSpecificCause(e).toString());
        }
    }

    private static JsonNode parse(byte[] body) {
        try {
            return Wire.JSON.readTree(body);
        } catch (JacksonException e) {
            return Wire.JSON.missingNode();
        }
    }

    private GitHubException failure(int status, String said) {
        String refusal =
                "GitHub refused the call (%d). %s".formatted(status, said).strip();
        return switch (status) {
            case 402, 403 -> new GitHubException(Kind.FORBIDDEN, refusal + " " + needs);
            // What a token may not see is a 404 too.
            case 404 -> new GitHubException(Kind.NOT_FOUND, refusal + " " + needs);
            case 301, 307 -> new GitHubException(Kind.NOT_FOUND, refusal + " The repository has another name now.");
            case 400, 409, 410, 413, 422 -> new GitHubException(Kind.REJECTED, refusal);
            default -> unavailable("HTTP " + status);
        };
    }

    GitHubException unavailable(String cause) {
        return Access.unavailable(access.host().rest(), cause);
    }
}
