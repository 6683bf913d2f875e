package io.reviewloop.ui.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.service.AuditRecordService;
import io.reviewloop.loop.service.PatchExportService;
import io.reviewloop.loop.service.VerificationService;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import tools.jackson.databind.json.JsonMapper;

@Controller
record DownloadController(PatchExportService patches, AuditRecordService record, VerificationService verification) {
    @GetMapping("/loops/{id}/patch")
    ResponseEntity<byte[]> patch(
            Requester requester, @PathVariable long id, @RequestParam @Nullable List<Integer> rounds) {
        return ResponseEntity.ok()
                .contentType(MediaType.valueOf("text/x-diff"))
                .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=loop-%d.patch".formatted(id))
                .body(patches.get(requester, id, rounds).bytes());
    }

    @GetMapping("/loops/{id}/record")
    ResponseEntity<byte[]> export(Requester requester, @PathVariable long id) {
        String lines = record.export(requester, id).stream()
                .map(entry -> JsonMapper.shared().writeValueAsString(entry) + "\n")
                .collect(Collectors.joining());
        return ResponseEntity.ok()
                .contentType(MediaType.APPLICATION_NDJSON)
                .header(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=loop-%d.jsonl".formatted(id))
                .body(lines.getBytes(UTF_8));
    }

    @GetMapping("/loops/{id}/verifications/{buildId}/log")
    ResponseEntity<String> log(Requester requester, @PathVariable long id, @PathVariable long buildId) {
        return ResponseEntity.ok()
                .contentType(new MediaType(MediaType.TEXT_PLAIN, UTF_8))
                .body(verification.log(requester, id, buildId));
    }
}
