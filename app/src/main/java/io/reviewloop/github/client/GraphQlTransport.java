package io.reviewloop.github.client;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.auth.GitHubApiAccess;
import io.reviewloop.github.ratelimit.WriteDeadline;
import io.reviewloop.platform.messages.ConnectionFailureText;
import io.reviewloop.platform.messages.TextFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.springframework.graphql.GraphQlResponse;
import org.springframework.graphql.client.GraphQlClientException;
import org.springframework.graphql.client.HttpSyncGraphQlClient;
import org.springframework.http.HttpHeaders;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;
import org.springframework.web.client.RestClientResponseException;
import tools.jackson.databind.JsonNode;

/** Sends one GraphQL document, and converts every kind of failure into a {@link GitHubException}. */
final class GraphQlTransport {
    private static final String HEADERS = "responseHeaders";

    private final GitHubApiAccess access;

    private final HttpSyncGraphQlClient client;

    /** {@code remedy} is the advice to show if the credential lacks a permission. */
    record Response(JsonNode data, List<GraphQlError> errors, String remedy) {
        /** Returns the data, or throws if there are errors. ReviewLoop must not act on a partial snapshot. */
        JsonNode requireComplete() {
            if (!errors.isEmpty()) {
                throw errors.get(0).toException(remedy);
            }
            return data;
        }

        boolean isTooLarge() {
            return errors.stream().anyMatch(GraphQlError::isTooLarge);
        }

        List<GraphQlError> errorsAt(Object... pathPrefix) {
            return errors.stream().filter(error -> error.isAt(pathPrefix)).toList();
        }

        JsonNode dataIgnoringMissingNodes() {
            return dataIgnoring(GraphQlError::isMissing);
        }

        JsonNode dataIgnoring(Predicate<GraphQlError> ignorable) {
            return new Response(data, errors.stream().filter(ignorable.negate()).toList(), remedy).requireComplete();
        }
    }

    GraphQlTransport(GitHubApiAccess access) {
        this.access = access;

        RestClient.Builder http = access.authenticatedClient()
                .configureMessageConverters(
                        converters -> converters.registerDefaults().withJsonConverter(new GraphQlResponseConverter()))
                .requestInterceptor((request, body, execution) -> {
                    ClientHttpResponse response = execution.execute(request, body);
                    ((HttpHeaders) requireNonNull(request.getAttributes().get(HEADERS))).putAll(response.getHeaders());
                    return response;
                })
                .requestInterceptor(WriteDeadline.interceptor(access.createRequestFactory()));
        this.client = HttpSyncGraphQlClient.builder(http)
                .url(access.host().graphql())

                // Older objects also have a legacy id. Ask for the new one, so that an id never varies.
                .header("X-Github-Next-Global-ID", "1")
                .build();
    }

    Response send(String document, Map<String, Object> variables) {
        return send(document, variables, Map.of());
    }

    Response write(String document, Map<String, Object> variables, WriteDeadline deadline) {
        return deadline.enforce(call -> send(document, variables, Map.of(WriteDeadline.ATTRIBUTE, call)));
    }

    private Response send(String document, Map<String, Object> variables, Map<String, Object> attributes) {
        access.rateLimit().requireNotLimited();
        var headers = new HttpHeaders();
        GraphQlResponse response;
        try {
            response = client.document(document)
                    .variables(variables)
                    .attribute(HEADERS, headers)
                    .attributes(all -> all.putAll(attributes))
                    .executeSync();
        } catch (RestClientResponseException e) {
            throw failure(e, headers);
        } catch (RestClientException | GraphQlClientException e) {
            throw unavailable(
                    e instanceof ResourceAccessException
                            ? ConnectionFailureText.describe(e)
                            : "the response is not JSON");
        }
        JsonNode data = GraphQlResponseConverter.dataOf(response);
        List<GraphQlError> errors = new ArrayList<>(GraphQlResponseConverter.errorsOf(response));
        if (errors.stream().anyMatch(GraphQlError::isRateLimit)) {
            throw access.rateLimit().recordLimit(headers);
        }
        if (errors.isEmpty() && data.isNull()) {
            throw unavailable("the response is empty");
        }
        access.rateLimit().recordResponse(headers);
        errors.removeIf(GraphQlError::isAboutOptionalField);
        return new Response(data, errors, access.bearer().forbiddenRemedy());
    }

    private GitHubException failure(RestClientResponseException e, HttpHeaders headers) {
        int status = e.getStatusCode().value();
        String body = TextFormat.truncate(TextFormat.oneLine(e.getResponseBodyAsString()), 300);
        access.throwIfLimitedOrSuspended(status, headers, body);
        return status == 403
                ? GitHubApiAccess.forbidden(body, access.bearer().forbiddenRemedy())
                : unavailable("HTTP " + status);
    }

    private GitHubException unavailable(String cause) {
        return GitHubApiAccess.unavailable(access.host().graphql(), cause);
    }
}
