package steady.ecs.provider;

import org.apache.commons.codec.digest.DigestUtils;

/** Short digests. Tags and client tokens store them, so the method is part of the stored format. */
public final class Digests {
    /** The first 128 bits of the SHA-256 of the text's UTF-8, in hex. */
    public static String of(String text) {
        return DigestUtils.sha256Hex(text).substring(0, 32);
    }
}
