package io.reviewloop.github;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Prose;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.graphql.client.GraphQlClientException;
import org.springframework.graphql.client.HttpSyncGraphQlClient;
import org.springframework.http.HttpHeaders;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;
import org.springframework.web.client.RestClientResponseException;
import tools.jackson.databind.JsonNode;

/** Sends one document, and turns each of GitHub's ways to fail into a {@link GitHubException}. */
final class Transport {
    private static final String HEADERS = "responseHeaders";

    private final Access access;
    private final Budget budget;
    private final HttpSyncGraphQlClient client;

    /** @param remedy for what the credential is refused */
    record Response(JsonNode data, List<ApiError> errors, String remedy) {
        /** The data, if it is whole. Part of a snapshot is no ground for any action. */
        JsonNode whole() {
            if (!errors.isEmpty()) {
                throw errors.get(0).toException(remedy);
            }
            return data;
        }

        boolean isTooLarge() {
            return errors.stream().anyMatch(ApiError::isTooLarge);
        }

        List<ApiError> errorsAt(Object... place) {
            return errors.stream().filter(error -> error.isAt(place)).toList();
        }

        JsonNode apartFromMissingNodes() {
            return apartFrom(ApiError::isMissing);
        }

        JsonNode apartFrom(Predicate<ApiError> harmless) {
            return new Response(data, errors.stream().filter(harmless.negate()).toList(), remedy).whole();
        }
    }

    Transport(Access access) {
        this.access = access;
        this.budget = access.budget();
        RestClient.Builder http = access.http()
                .requestInterceptor((request, body, execution) -> {
                    ClientHttpResponse response = execution.execute(request, body);
                    ((HttpHeaders) requireNonNull(request.getAttributes().get(HEADERS))).putAll(response.getHeaders());
                    return response;
                })
                .requestInterceptor(WriteDeadline.interceptor(access.requests()));
        this.client = HttpSyncGraphQlClient.builder(http)
                .url(access.host().graphql())

                // Older objects have two ids, and a pull request must always get the same one.
                .header("X-Github-Next-Global-ID", "1")
                .build();
    }

    Response send(String document, Map<String, Object> variables) {
        return send(document, variables, Map.of());
    }

    WriteDeadline startDeadline() {
        return access.startDeadline();
    }

    Response write(String document, Map<String, Object> variables, WriteDeadline deadline) {
        return deadline.enforce(call -> send(document, variables, Map.of(WriteDeadline.ATTRIBUTE, call)));
    }

    private Response send(String document, Map<String, Object> variables, Map<String, Object> attributes) {
        budget.check();
        var headers = new HttpHeaders();
        JsonNode answer;
        try {
            answer = Wire.JSON.valueToTree(client.document(document)
                    .variables(variables)
                    .attribute(HEADERS, headers)
                    .attributes(all -> all.putAll(attributes))
                    .executeSync()
                    .toMap());
        } catch (RestClientResponseException e) {
            throw failure(e, headers);
        } catch (RestClientException | GraphQlClientException e) {
            Throwable cause = NestedExceptionUtils.getMostSpecificCause(e);
            throw unavailable(e instanceof ResourceAccessException ? cause.toString() : "the answer is not JSON");
        }
        List<ApiError> errors = answer.path("errors")
                .valueStream()
                .map(error -> Wire.read(error, ApiError.class))
                .toList();
        if (errors.stream().anyMatch(ApiError::isRateLimit)) {
            throw budget.limited(headers);
        }
        if (errors.isEmpty() && !answer.hasNonNull("data")) {
            throw unavailable("the answer is empty");
        }
        budget.answered(headers);
        return new Response(
                answer.path("data"),
                errors.stream().filter(error -> !error.isAboutOptionalField()).toList(),
                access.bearer().whenRefused());
    }

    private GitHubException failure(RestClientResponseException e, HttpHeaders headers) {
        int status = e.getStatusCode().value();
        String body = Prose.clip(Prose.oneLine(e.getResponseBodyAsString()), 300);
        access.checkToken(status, headers, body);
        return status == 403 ? Access.forbidden(body, access.bearer().whenRefused()) : unavailable("HTTP " + status);
    }

    private GitHubException unavailable(String cause) {
        return Access.unavailable(access.host().graphql(), cause);
    }
}
