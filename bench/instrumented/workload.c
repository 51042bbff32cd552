/* Real work for the instrumented libraries: draws text, writes and reads it as images, compresses
 * it as a texture, and hashes everything. `workload FONT` prints the hashes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <stb/stb_dxt.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stb/stb_sprintf.h>
#include <stb/stb_truetype.h>
#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

enum { WIDTH = 203, HEIGHT = 131, CHANNELS = 4, MOST_BYTES = 1 << 22 };

typedef struct Bytes {
  unsigned char data[MOST_BYTES];
  size_t size;
} Bytes;

static void report(const char *what, const void *data, size_t size) {
  char line[200];
  if (!data) {
    fprintf(stderr, "no result for %s\n", what);
    exit(1);
  }
  stbsp_snprintf(line, sizeof line, "%-12s %'9d bytes %8.3f %e %08x %016llx", what, (int)size,
                 (double)size / 1024, (double)size, XXH32(data, size, 1),
                 (unsigned long long)(XXH64(data, size, 2) ^ XXH3_64bits_withSeed(data, size, 3) ^
                                      XXH3_128bits(data, size).high64));
  puts(line);
}

static void hash_in_pieces(const Bytes *file) {
  XXH3_state_t *state = XXH3_createState();
  XXH64_hash_t sum = 0;
  XXH3_64bits_reset(state);
  for (size_t done = 0, piece = 0; done + piece <= file->size; done += piece++) {
    XXH3_64bits_update(state, file->data + done, piece);
    sum += XXH3_64bits(file->data + done, piece) + XXH3_128bits(file->data + done, piece).low64;
  }
  sum += XXH3_64bits_digest(state);
  XXH3_freeState(state);
  report("pieces", &sum, sizeof sum);
}

static void draw(const Bytes *font, unsigned char *picture) {
  static unsigned char atlas[WIDTH * HEIGHT];
  stbtt_packedchar characters[96];
  stbtt_pack_context packer;
  stbtt_fontinfo info;
  int width = 0;
  int height = 0;
  stbtt_PackBegin(&packer, atlas, WIDTH, HEIGHT, 0, 1, NULL);
  stbtt_PackSetOversampling(&packer, 2, 2);
  stbtt_PackFontRange(&packer, font->data, 0, 11, ' ', 96, characters);
  stbtt_PackEnd(&packer);
  report("atlas", atlas, sizeof atlas);
  stbtt_InitFont(&info, font->data, 0);
  for (int character = 0xC0; character < 0xC8; character++) {
    float scale = stbtt_ScaleForPixelHeight(&info, 20);
    unsigned char *field =
        stbtt_GetCodepointSDF(&info, scale, character, 2, 128, 30, &width, &height, NULL, NULL);
    report("distances", field, (size_t)width * (size_t)height);
    stbtt_FreeSDF(field, NULL);
  }
  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    unsigned char pixel[] = {atlas[i], i % WIDTH, i / WIDTH / 8 * 16, 255 - atlas[i] / 2};
    memcpy(picture + (size_t)i * CHANNELS, pixel, CHANNELS);
  }
}

static void append(void *context, void *data, int size) {
  Bytes *file = context;
  memcpy(file->data + file->size, data, (size_t)size);
  file->size += (size_t)size;
}

static void decode(const char *format, Bytes *file) {
  report(format, file->data, file->size);
  for (int wanted = 1; wanted <= CHANNELS; wanted++) {
    int width = 0;
    int height = 0;
    stbi_set_flip_vertically_on_load(wanted == 2);
    unsigned char *pixels =
        stbi_load_from_memory(file->data, (int)file->size, &width, &height, NULL, wanted);
    report("  decoded", pixels, (size_t)width * (size_t)height * (size_t)wanted);
    stbi_image_free(pixels);
  }
  file->size = 0;
}

static void encode(const unsigned char *picture, int channels) {
  static Bytes file;
  static float light[WIDTH * HEIGHT * CHANNELS];
  stbi_write_png_to_func(append, &file, WIDTH, HEIGHT, channels, picture, 0);
  decode("png", &file);
  stbi_write_jpg_to_func(append, &file, WIDTH, HEIGHT, channels, picture, 60 + 9 * channels);
  decode("jpeg", &file);
  stbi_write_bmp_to_func(append, &file, WIDTH, HEIGHT, channels, picture);
  decode("bmp", &file);
  stbi_write_tga_to_func(append, &file, WIDTH, HEIGHT, channels, picture);
  decode("tga", &file);
  for (int i = 0; i < WIDTH * HEIGHT * channels; i++)
    light[i] = (float)picture[i] / 64;
  stbi_write_hdr_to_func(append, &file, WIDTH, HEIGHT, channels, light);
  decode("hdr", &file);
}

int main(int count, char **arguments) {
  static Bytes font;
  static unsigned char picture[WIDTH * HEIGHT * CHANNELS];
  static unsigned char texture[sizeof picture / 4];
  FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
  if (!file)
    return 2;
  font.size = fread(font.data, 1, sizeof font.data, file);
  fclose(file);
  report("font", font.data, font.size);
  hash_in_pieces(&font);
  draw(&font, picture);
  for (int channels = 1; channels <= CHANNELS; channels++)
    encode(picture, channels);
  for (size_t block = 0; block < sizeof picture / 64; block++)
    stb_compress_dxt_block(texture + 16 * block, picture + 64 * block, 1, STB_DXT_HIGHQUAL);
  report("texture", texture, sizeof texture);
  return 0;
}
