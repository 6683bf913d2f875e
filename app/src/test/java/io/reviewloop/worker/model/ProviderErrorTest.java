package io.reviewloop.worker.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProviderErrorTest {
    private static final Instant NOW = Instant.parse("2026-03-02T10:00:00Z");

    private static ProviderError error(int status, String body, Map<String, List<String>> headers) {
        return ProviderError.of(status, HttpHeaders.of(headers, (name, value) -> true), body, NOW);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            429 | "type": "insufficient_quota", "code": "project_spend_limit_exceeded"     | NO_CREDIT
            429 | "error_code": "enforced_spend_limit_reached"                              | NO_CREDIT
            400 | You have reached your specified workspace API usage limits.               | NO_CREDIT
            402 | This request requires more credits.                                       | NO_CREDIT
            429 | Request too large for gpt-4o on tokens per min (TPM): Limit 30000         | CONTEXT_OVERFLOW
            400 | request (4476 tokens) exceeds the available context size (4096 tokens)    | CONTEXT_OVERFLOW
            400 | This endpoint's maximum context length is 131072 tokens.                  | CONTEXT_OVERFLOW
            400 | input length and `max_tokens` exceed context limit                        | CONTEXT_OVERFLOW
            413 | <html>Payload</html>                                                      | CONTEXT_OVERFLOW
            403 | Country, region, or territory not supported                               | BAD_KEY
            308 | Moved                                                                     | NOT_FOUND
            408 | Timeout                                                                   | UNAVAILABLE
            502 | <html>Bad gateway</html>                                                  | UNAVAILABLE
            400 | gemma does not support tools                                              | BAD_REQUEST
            """)
    void theCauseComesFromTheStatusAndTheBody(int status, String body, ProviderError.Cause cause) {
        assertThat(error(status, body, Map.of()).cause()).isEqualTo(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Retry-After    | 7                              | PT7S
            Retry-After    | 0.25                           | PT0.25S
            retry-after-ms | 1500                           | PT1.5S
            Retry-After    | Mon, 02 Mar 2026 10:00:30 GMT  | PT30S
            Retry-After    | Mon, 02 Mar 2026 09:00:00 GMT  | PT0S
            Retry-After    | 99999999999999999999999        | PT1H
            Retry-After    | -1                             |
            Retry-After    | soon                           |
            """)
    void retryAfter(String header, String value, Duration expected) {
        assertThat(error(429, "", Map.of(header, List.of(value))).retryAfter()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # cause     | Retry-After | failures | waited  | wait
            UNAVAILABLE |             | 1        | PT0S    | PT1S
            UNREACHABLE |             | 4        | PT7S    | PT8S
            UNAVAILABLE |             | 5        | PT15S   |
            RATE_LIMIT  | PT50S       | 1        | PT70S   | PT50S
            RATE_LIMIT  | PT51S       | 1        | PT70S   |
            NO_CREDIT   | PT1S        | 1        | PT0S    |
            BAD_KEY     |             | 1        | PT0S    |
            """)
    void onlyAShortWaitIsMadeWithinTheTask(
            ProviderError.Cause cause, Duration retryAfter, int failures, Duration waited, Duration wait) {
        assertThat(ProviderRetryRules.waitAfter(new ProviderError(cause, retryAfter, ""), failures, waited))
                .isEqualTo(Optional.ofNullable(wait));
    }
}
