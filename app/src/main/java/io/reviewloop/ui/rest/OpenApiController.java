package io.reviewloop.ui.rest;

import io.reviewloop.platform.messages.BundledResources;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Serves the OpenAPI document. {@code OpenApiDocumentTest} generates it, because springdoc would slow every start. */
@RestController
record OpenApiController() {
    @GetMapping("/v3/api-docs")
    JsonNode document() {
        ObjectNode document = JsonMapper.shared().readValue(BundledResources.read("openapi.json"), ObjectNode.class);
        document.putArray("servers")
                .addObject()
                .put("url", ServletUriComponentsBuilder.fromCurrentContextPath().toUriString());
        return document;
    }
}
