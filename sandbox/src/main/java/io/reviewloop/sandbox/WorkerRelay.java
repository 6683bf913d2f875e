package io.reviewloop.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.URLConnection;
import java.net.URLEncoder;

/** A real {@code command} worker whose answers come from the sandbox. It needs nothing but the JDK, and starts fast. */
public final class WorkerRelay {
    private WorkerRelay() {}

    public static void main(String[] arguments) throws IOException {
        String folder = URLEncoder.encode(System.getProperty("user.dir"), UTF_8).replace("+", "%20");
        URLConnection sandbox =
                URI.create(arguments[0].concat("?").concat(folder)).toURL().openConnection();
        sandbox.setDoOutput(true);
        System.in.transferTo(sandbox.getOutputStream());
        sandbox.getInputStream().transferTo(System.out);
        System.out.flush();
    }
}
