package dev.weir.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;

/** An MQTT client that sends exactly the packets that a test asks for, so that it can repeat and withhold them. */
final class MqttProbe implements AutoCloseable {
    static final int PUBLISH = 3;
    static final int PUBACK = 4;
    static final int PUBREC = 5;
    static final int PUBCOMP = 7;
    static final int SUBACK = 9;
    static final int DISCONNECT = 14;

    /** The body has a character for each byte. */
    record Packet(int type, int flags, String body) {
        int number(int at) {
            return body.charAt(at) << 8 | body.charAt(at + 1);
        }

        /** The reason code of an acknowledgement. */
        int code() {
            return body.length() > 2 ? body.charAt(2) : 0;
        }
    }

    private final Socket socket;
    private final DataInputStream in;
    private final String noProperties;
    final boolean isResumed;

    MqttProbe(URI broker, int version, String id, boolean isClean) throws IOException {
        this(broker, version, isClean ? 2 : 0, 0, text(id));
    }

    MqttProbe(URI broker, int version, int flags, int keepAlive, String payload) throws IOException {
        socket = new Socket(broker.getHost(), broker.getPort());
        socket.setSoTimeout(60_000);
        socket.setTcpNoDelay(true);
        in = new DataInputStream(socket.getInputStream());
        noProperties = version == 5 ? "\0" : "";
        send(0x10, text("MQTT") + (char) version + (char) flags + number(keepAlive) + noProperties + payload);
        Packet answer = expect(2);
        assertThat((int) answer.body.charAt(1)).isZero();
        isResumed = answer.body.charAt(0) == 1;
    }

    static String text(String text) {
        return number(text.length()) + text;
    }

    static String number(int number) {
        return "" + (char) (number >> 8) + (char) (number & 255);
    }

    void publish(String topic, int qos, int id, String payload) throws IOException {
        send(0x30 | qos << 1, text(topic) + (qos > 0 ? number(id) : "") + noProperties + payload);
    }

    void release(int id) throws IOException {
        send(0x62, number(id));
        assertThat(expect(PUBCOMP).number(0)).isEqualTo(id);
    }

    /** Gives what was granted. */
    int subscribe(String topic, int qos) throws IOException {
        send(0x82, number(1) + noProperties + text(topic) + (char) qos);
        String answer = expect(SUBACK).body;
        return answer.charAt(answer.length() - 1);
    }

    /** The next message of version 3.1.1, as its topic and payload. */
    String receive(boolean acknowledges) throws IOException {
        Packet packet = expect(PUBLISH);
        int end = 2 + packet.number(0);
        boolean hasId = (packet.flags & 6) != 0;
        if (hasId && acknowledges) {
            send(0x40, number(packet.number(end)));
        }
        return packet.body.substring(2, end) + " " + packet.body.substring(hasId ? end + 2 : end)
                + ((packet.flags & 1) == 1 ? " retained" : "");
    }

    /** Shows that the server has read all that was sent, and had nothing else to say. */
    void ping() throws IOException {
        send(0xC0, "");
        expect(13);
    }

    boolean isCutOff() throws IOException {
        return in.read() < 0;
    }

    void send(int header, String body) throws IOException {
        StringBuilder packet = new StringBuilder().append((char) header);
        int left = body.length();
        do {
            packet.append((char) ((left & 127) | (left > 127 ? 128 : 0)));
            left >>= 7;
        } while (left > 0);
        socket.getOutputStream().write(packet.append(body).toString().getBytes(ISO_8859_1));
    }

    Packet expect(int type) throws IOException {
        int header = in.readUnsignedByte();
        int length = 0;
        for (int shift = 0, digit = 128; digit > 127; shift += 7) {
            digit = in.readUnsignedByte();
            length |= (digit & 127) << shift;
        }
        Packet packet = new Packet(header >> 4, header & 15, new String(in.readNBytes(length), ISO_8859_1));
        assertThat(packet.type).as("%s", packet).isEqualTo(type);
        return packet;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
