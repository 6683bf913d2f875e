package io.reviewloop.ui.webhook;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.micrometer.core.instrument.MeterRegistry;
import io.reviewloop.github.WebhookHint;
import io.reviewloop.github.client.GitHubSettings;
import io.reviewloop.platform.Problem;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.transaction.TransactionException;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

/** Receives webhooks. GitHub shows the responses on the webhook's page, so each says what became of the delivery. */
@RestController
class WebhookController {
    static final String PATH = "/webhooks/github";

    private static final Logger log = LoggerFactory.getLogger(WebhookController.class);

    /** A body is held in memory until its signature is checked. Only events that we do not use are larger. */
    private static final int MAX_BODY_BYTES = 2 * 1024 * 1024;

    private static final int MAX_CACHED_DELIVERIES = 10_000;

    record Receipt(String outcome) {}

    private final @Nullable WebhookSignatureVerifier signature;
    private final WebhookHintService hints;
    private final MeterRegistry meters;

    /** In memory: a redelivery to another node costs one snapshot, which is less than a write for every delivery. */
    private final LoadingCache<String, AtomicBoolean> handledDeliveries =
            Caffeine.newBuilder().maximumSize(MAX_CACHED_DELIVERIES).build(id -> new AtomicBoolean());

    WebhookController(GitHubSettings settings, WebhookHintService hints, MeterRegistry meters) {
        String secret = requireNonNullElse(settings.webhookSecret(), "").strip();
        this.signature = secret.isEmpty() ? null : new WebhookSignatureVerifier(secret);
        this.hints = hints;
        this.meters = meters;
    }

    /** Reads the stream, because Spring would rebuild a form body from its fields, and so change the signed bytes. */
    @PostMapping(PATH)
    ResponseEntity<?> receive(HttpServletRequest request) throws IOException {
        try {
            String outcome = handle(request);
            count(outcome);
            return ResponseEntity.accepted()
                    .contentType(MediaType.APPLICATION_JSON)
                    .body(new Receipt(outcome));
        } catch (Problem problem) {
            count(
                    switch (problem.kind()) {
                        case NOT_FOUND -> "off";
                        case UNAUTHENTICATED -> "bad_signature";
                        case TOO_LARGE -> "too_large";
                        default -> "unreadable";
                    });
            throw problem;
        } catch (DataAccessException | TransactionException e) {
            count("failed");
            log.warn("A webhook was dropped. {}", e.getMessage());
            return ResponseEntity.of(ProblemDetail.forStatusAndDetail(
                            HttpStatus.SERVICE_UNAVAILABLE,
                            "The database did not answer. Nothing is lost: polling finds the change once it is back."))
                    .build();
        }
    }

    private String handle(HttpServletRequest request) throws IOException {
        JsonNode payload = WebhookPayloadParser.parse(readVerifiedBody(request));
        String event = request.getHeader("X-GitHub-Event");
        if (event == null) {
            throw Problem.invalid("The header X-GitHub-Event is missing. Have any proxy pass GitHub's headers on.");
        }
        return WebhookPayloadParser.toHint(event, payload)
                .map(hint -> handleOnce(hint, request.getHeader("X-GitHub-Delivery")))
                .orElse("ignored");
    }

    private byte[] readVerifiedBody(HttpServletRequest request) throws IOException {
        if (signature == null) {
            throw Problem.notFound(
                    "Webhooks are off. Set reviewloop.github.webhook-secret to the webhook's secret, and restart.");
        }
        String header = request.getHeader(WebhookSignatureVerifier.HEADER);
        if (header == null) {
            throw new Problem(
                    Problem.Kind.UNAUTHENTICATED,
                    "The header %s is missing. Give the webhook a secret on GitHub."
                            .formatted(WebhookSignatureVerifier.HEADER));
        }
        byte[] body = request.getInputStream().readNBytes(MAX_BODY_BYTES + 1);
        if (body.length > MAX_BODY_BYTES) {
            throw new Problem(
                    Problem.Kind.TOO_LARGE,
                    "The delivery is larger than 2 MiB. Subscribe only to the events in docs/organisation.md.");
        }
        if (!signature.matches(header, body)) {
            throw new Problem(
                    Problem.Kind.UNAUTHENTICATED,
                    "The signature does not match. Check that the webhook's secret is reviewloop.github.webhook-secret, and that no proxy changes the body.");
        }
        return body;
    }

    private String handleOnce(WebhookHint hint, @Nullable String delivery) {
        AtomicBoolean handled = delivery == null ? new AtomicBoolean() : handledDeliveries.get(delivery);
        if (handled.getAndSet(true)) {
            return "duplicate";
        }
        try {
            return hints.handle(hint).name().toLowerCase(Locale.ROOT);
        } catch (RuntimeException e) {
            // Forget the delivery, so that a redelivery is processed.
            handled.set(false);
            throw e;
        }
    }

    private void count(String outcome) {
        meters.counter("reviewloop.webhooks", "outcome", outcome).increment();
    }
}
