package io.reviewloop.ui.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.access.Requester;
import io.reviewloop.guard.GuardDenial;
import io.reviewloop.guard.policy.HookPayload;
import io.reviewloop.guard.policy.OwnCliCall;
import io.reviewloop.loop.service.GuardService;
import io.reviewloop.platform.Problem;
import io.reviewloop.worker.WorkerAnswerParser;
import io.reviewloop.workspace.git.UserGit;
import io.swagger.v3.oas.annotations.Hidden;
import jakarta.servlet.http.HttpServletRequest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Optional;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

/**
 * Does the work of {@code reviewloop guard hook} for templates/plugin/guard-hook.sh, which saves a start of Java for each
 * tool call. If this route cannot inspect a call, it answers 400, and the script runs that command.
 */
@Hidden
@RestController
record GuardHookController(GuardService guard) {
    /** A longer body is cut off, and so is not JSON. */
    private static final int MAX_BYTES = 8 * 1024 * 1024;

    /** The body is the person's home folder on one line, and then the hook's payload. */
    @PostMapping("/api/v1/guard/hook")
    ResponseEntity<JsonNode> check(Requester requester, HttpServletRequest request) throws IOException {
        requester.requireFullScope();
        // The inspection reads this machine's files, which is right and safe only for a caller on this machine.
        if (!GuardSocket.received(request)) {
            throw Problem.notFound(
                    "This route is served only on the data folder's socket. Use `reviewloop guard hook`.");
        }
        String[] body = new String(request.getInputStream().readNBytes(MAX_BYTES), UTF_8).split("\n", 2);
        HookPayload payload = HookPayload.read(
                        WorkerAnswerParser.parseOrMissing(body[body.length - 1]), WorkerAnswerParser::parseOrMissing)
                .orElseThrow(() -> Problem.invalid("Send the home folder on one line, and then a preToolUse payload."));
        OwnCliCall call = inspect(payload, visibleFolder(body[0]));
        Optional<String> denial = call.exceedsSizeLimit()
                ? Optional.of(OwnCliCall.TOO_LARGE_MESSAGE)
                : guard.check(requester, call.user(), call.workspace(), call.repository(), call.call())
                        .map(GuardDenial::message);
        return denial.map(HookPayload::denial)
                .map(ResponseEntity::ok)
                .orElseGet(() -> ResponseEntity.noContent().build());
    }

    private static OwnCliCall inspect(HookPayload payload, Path home) {
        Path folder = visibleFolder(payload.cwd());
        var environment = new HashMap<>(System.getenv());
        environment.put("HOME", home.toString());
        return OwnCliCall.inspect(payload, folder, home, new UserGit(environment, folder));
    }

    /** A service in a container, or one that systemd keeps out of home folders, does not see the person's files. */
    private static Path visibleFolder(String name) {
        var folder = new File(name);
        if (!folder.isAbsolute() || !folder.isDirectory()) {
            throw Problem.invalid("The service cannot see the caller's folders. Use `reviewloop guard hook`.");
        }
        return folder.toPath();
    }
}
