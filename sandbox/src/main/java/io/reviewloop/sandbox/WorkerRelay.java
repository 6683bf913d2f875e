package io.reviewloop.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.URLConnection;

/** A real {@code command} worker whose answers come from the sandbox. It needs nothing but the JDK, and starts fast. */
public final class WorkerRelay {
    private WorkerRelay() {}

    public static void main(String[] arguments) throws IOException {
        URLConnection sandbox = URI.create(arguments[0]).toURL().openConnection();
        sandbox.setDoOutput(true);
        sandbox.getOutputStream()
                .write(System.getProperty("user.dir").concat("\n").getBytes(UTF_8));
        System.in.transferTo(sandbox.getOutputStream());
        sandbox.getInputStream().transferTo(System.out);
        System.out.flush();
    }
}
