package io.reviewloop.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.http.HttpRequest;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Sends a signed webhook for what happens in the sandbox, once it is given an address. Like GitHub, it never retries. */
public final class Webhooks {
    public static final String SECRET = "sandbox-webhook-secret";

    private static final int SENDERS = 4;

    /**
     * One webhook that was sent.
     *
     * @param event with its action, such as {@code pull_request.opened}
     * @param sentAt by {@link System#nanoTime}
     * @param outcome the service's own word, or else what went wrong
     */
    public record Delivery(String event, String pullRequestId, long sentAt, String outcome) {}

    private final ScheduledExecutorService senders = Executors.newScheduledThreadPool(SENDERS);
    private final Random dice = new Random(1);
    private final Queue<Delivery> deliveries = new ConcurrentLinkedQueue<>();
    private final AtomicInteger underWay = new AtomicInteger();

    private volatile @Nullable ServiceClient service;
    private volatile double dropped;
    private volatile double duplicated;
    private volatile Duration longestDelay = Duration.ZERO;

    Webhooks() {}

    /** The base address of a service whose {@code reviewloop.github.webhook-secret} is {@link #SECRET}. */
    public void sendTo(String serviceUrl) {
        service = new ServiceClient(serviceUrl, "");
    }

    /** Loses this share of the deliveries, from 0 to 1. */
    public void drop(double share) {
        dropped = share;
    }

    /** Sends this share twice, under one delivery id. */
    public void duplicate(double share) {
        duplicated = share;
    }

    /** Holds each back for a random time up to this, so that they overtake each other. */
    public void reorder(Duration within) {
        longestDelay = within;
    }

    /** Sends no more, and forgets its faults and its deliveries. */
    public void reset() {
        service = null;
        dropped = 0;
        duplicated = 0;
        longestDelay = Duration.ZERO;
        deliveries.clear();
    }

    /** Those that are over, in the order of their answers. */
    public List<Delivery> deliveries() {
        return List.copyOf(deliveries);
    }

    public boolean isIdle() {
        return underWay.get() == 0;
    }

    public static String sign(byte[] body) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), mac.getAlgorithm()));
            return "sha256=" + HexFormat.of().formatHex(mac.doFinal(body));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    void pullRequest(FakePullRequest pullRequest, String action) {
        send("pull_request", action, pullRequest, Map.of("after", pullRequest.head()));
    }

    void labelled(FakePullRequest pullRequest, List<String> before) {
        pullRequest.labels().stream()
                .filter(label -> !before.contains(label))
                .forEach(label -> pullRequest(pullRequest, "labeled"));
        before.stream()
                .filter(label -> !pullRequest.labels().contains(label))
                .forEach(label -> pullRequest(pullRequest, "unlabeled"));
    }

    void review(FakeReview review, String action) {
        send(
                "pull_request_review",
                action,
                review.pullRequest(),
                Map.of(
                        "review",
                        Map.of(
                                "state",
                                review.state().toLowerCase(Locale.ROOT),
                                "body",
                                review.content().body())));
    }

    void reviewComment(FakePullRequest pullRequest, String body) {
        send("pull_request_review_comment", "created", pullRequest, Map.of("comment", Map.of("body", body)));
    }

    void thread(FakeThread thread) {
        send(
                "pull_request_review_thread",
                thread.isResolved() ? "resolved" : "unresolved",
                thread.review().pullRequest(),
                Map.of("thread", Map.of("node_id", thread.id())));
    }

    void comment(FakeIssueComment comment, String action) {
        send("issue_comment", action, comment.pullRequest(), Map.of("comment", Map.of("body", comment.body())));
    }

    void check(FakePullRequest pullRequest, boolean completed) {
        send(
                "check_run",
                completed ? "completed" : "created",
                pullRequest,
                Map.of("check_run", Map.of("head_sha", pullRequest.head())));
    }

    private void send(String event, String action, FakePullRequest pullRequest, Map<String, Object> details) {
        ServiceClient to = service;
        if (to == null || dice.nextDouble() < dropped) {
            return;
        }
        byte[] body = Exchanges.JSON.writeValueAsBytes(payload(event, action, pullRequest, details));
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(to.url() + "/webhooks/github"))
                .timeout(Duration.ofSeconds(10))
                .header("Content-Type", "application/json")
                .header("X-GitHub-Event", event)
                .header("X-GitHub-Delivery", UUID.randomUUID().toString())
                .header("X-Hub-Signature-256", sign(body))
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        for (int copies = dice.nextDouble() < duplicated ? 2 : 1; copies > 0; copies--) {
            underWay.incrementAndGet();
            var unused = senders.schedule(
                    () -> deliver(to, request, event + "." + action, pullRequest.id()),
                    dice.nextLong(longestDelay.toMillis() + 1),
                    TimeUnit.MILLISECONDS);
        }
    }

    private static Map<String, Object> payload(
            String event, String action, FakePullRequest pullRequest, Map<String, Object> details) {
        Map<String, Object> payload = new HashMap<>(details);
        payload.put("action", action);
        payload.put("repository", Map.of("full_name", pullRequest.repository().name()));
        int number = pullRequest.header().number();
        if (event.equals("issue_comment")) {
            payload.put("issue", Map.of("node_id", pullRequest.id(), "number", number, "pull_request", Map.of()));
        } else if (event.startsWith("pull_request")) {
            payload.put("pull_request", Map.of("node_id", pullRequest.id(), "number", number));
        }
        return payload;
    }

    private void deliver(ServiceClient to, HttpRequest.Builder request, String event, String pullRequestId) {
        long sentAt = System.nanoTime();
        String outcome;
        try {
            ServiceClient.Answer answer = to.send(request);
            outcome = answer.status() == 202 ? answer.json().path("outcome").asString() : "HTTP " + answer.status();
        } catch (RuntimeException e) {
            outcome = e.toString();
        }
        deliveries.add(new Delivery(event, pullRequestId, sentAt, outcome));
        underWay.decrementAndGet();
    }

    void close() {
        service = null;
        senders.shutdownNow();
    }
}
