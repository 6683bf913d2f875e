package io.reviewloop.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.reviewloop.sandbox.FaultInjector.Fault;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** Git's smart HTTP protocol at {@code /OWNER/REPO.git}, served by the git program. Anyone may read a public repository. */
record GitHttpEndpoint(SandboxState sandboxState, SandboxAuthenticator sandboxAuthenticator, FaultInjector faults)
        implements HttpHandler {
    private static final Pattern ROUTE = Pattern.compile(
            "/([\\w.-]+/[\\w.-]+)\\.git/(info/refs\\?service=)?(git-(?:upload|receive)-pack|info/lfs/objects/batch|lfs-storage/(\\w+))");

    /** In version 2 of the protocol, a fetch starts with a list of capabilities that is the same for every repository. */
    private static final Map<String, byte[]> CAPABILITIES = new ConcurrentHashMap<>();

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        byte[] input = body(exchange);
        Matcher route = ROUTE.matcher(exchange.getRequestURI().toString());
        FakeRepository repository =
                route.matches() ? sandboxState.repository(route.group(1)).orElse(null) : null;
        SandboxCaller caller = sandboxAuthenticator.authenticate(exchange).orElse(null);
        if (repository == null) {
            HttpExchanges.sendHtml(exchange, 404, "Not found. This is a simulated GitHub, which has no web pages.");
            return;
        }
        boolean anonymous = HttpExchanges.header(exchange, "Authorization").isEmpty();
        repository.countGitRequest(anonymous);
        if (route.group(4) != null) {
            LfsEndpoint.download(exchange, repository, route.group(4));
        } else if (anonymous && !repository.isPrivate() && !route.group(3).equals(FaultInjector.PUSH)) {
            answer(exchange, route, false, repository, input);
        } else if (caller == null) {
            challenge(exchange);
        } else if (repository.isPrivate() && !(caller.canSee(repository) && caller.hasPermission("contents", "read"))) {
            HttpExchanges.sendHtml(exchange, 404, "Repository not found.");
        } else if (caller.isSuspended()
                || (route.group(3).equals(FaultInjector.PUSH) && !mayPush(caller, repository))) {
            HttpExchanges.sendHtml(exchange, 403, "Forbidden");
        } else {
            answer(exchange, route, caller.canPushWorkflows(), repository, input);
        }
    }

    private void answer(
            HttpExchange exchange, Matcher route, boolean pushesWorkflows, FakeRepository repository, byte[] input)
            throws IOException {
        if (route.group(2) != null) {
            advertise(exchange, repository, route.group(3));
        } else if (route.group(3).startsWith("git-")) {
            serve(exchange, pushesWorkflows, repository, route.group(3), input);
        } else if (faults.next(FaultInjector.FETCH) != null) {
            HttpExchanges.sendHtml(exchange, 502, "Bad Gateway");
        } else {
            LfsEndpoint.batch(exchange, repository, input);
        }
    }

    private static void challenge(HttpExchange exchange) throws IOException {
        exchange.getResponseHeaders().set("WWW-Authenticate", "Basic realm=\"sandbox\"");
        HttpExchanges.sendHtml(exchange, 401, "Unauthorized");
    }

    private static boolean mayPush(SandboxCaller caller, FakeRepository repository) {
        return repository.acceptsServicePushes()
                && caller.canSee(repository)
                && caller.hasPermission("contents", "write");
    }

    private static byte[] body(HttpExchange exchange) throws IOException {
        boolean zipped = "gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"));
        return (zipped ? new GZIPInputStream(exchange.getRequestBody()) : exchange.getRequestBody()).readAllBytes();
    }

    private static void advertise(HttpExchange exchange, FakeRepository repository, String service) throws IOException {
        String banner = "# service=" + service + "\n";
        var answer = new ByteArrayOutputStream();
        answer.writeBytes("%04x%s0000".formatted(banner.length() + 4, banner).getBytes(UTF_8));
        Function<String, byte[]> askGit = program -> repository
                .git()
                .run(new byte[0], protocol(exchange), program, "--stateless-rpc", "--advertise-refs", ".");
        String program = service.substring("git-".length());
        boolean listsNoRefs = service.equals(FaultInjector.FETCH)
                && HttpExchanges.header(exchange, "Git-Protocol").equals("version=2");
        answer.writeBytes(listsNoRefs ? CAPABILITIES.computeIfAbsent(program, askGit) : askGit.apply(program));
        HttpExchanges.send(exchange, 200, "application/x-" + service + "-advertisement", answer.toByteArray());
    }

    private void serve(
            HttpExchange exchange, boolean pushesWorkflows, FakeRepository repository, String service, byte[] input)
            throws IOException {
        Fault fault = faults.next(service);
        if (fault == Fault.UNAUTHORIZED) {
            challenge(exchange);
            return;
        }
        byte[] answer = new byte[0];
        if (fault != Fault.BAD_GATEWAY) {
            Map<String, String> environment = new HashMap<>(protocol(exchange));
            environment.put(FakePushRules.MAY_PUSH_WORKFLOWS, pushesWorkflows ? "yes" : "");
            answer = RefListing.answer(repository.git().path(), input)
                    .orElseGet(() -> repository
                            .git()
                            .run(input, environment, service.substring("git-".length()), "--stateless-rpc", "."));
            if (service.equals(FaultInjector.PUSH)) {
                repository.pushedOverHttp();
            }
        }
        if (fault == null) {
            HttpExchanges.send(exchange, 200, "application/x-" + service + "-result", answer);
        } else if (fault == Fault.RESET_AFTER_EFFECT) {
            exchange.close();
        } else {
            HttpExchanges.sendHtml(exchange, 502, "Bad Gateway");
        }
    }

    private static Map<String, String> protocol(HttpExchange exchange) {
        return Map.of("GIT_PROTOCOL", HttpExchanges.header(exchange, "Git-Protocol"));
    }
}
