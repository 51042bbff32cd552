/* Encodes pictures in five formats with stb_image_write, and decodes them with stb_image. It
 * writes all the bytes of both steps to standard output. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { WIDTH = 211, HEIGHT = 97, MOST_CHANNELS = 4, FORMATS = 5, ROOM = 1 << 20 };

typedef struct File {
  unsigned char bytes[ROOM];
  int size;
} File;

static void append(void *context, void *bytes, int size) {
  File *file = context;
  memcpy(file->bytes + file->size, bytes, (size_t)size);
  file->size += size;
}

static int encode(File *file, int format, int channels) {
  static unsigned char pixels[WIDTH * HEIGHT * MOST_CHANNELS];
  static float light[WIDTH * HEIGHT * MOST_CHANNELS];
  for (unsigned i = 0; i < sizeof pixels; i++) {
    pixels[i] = (unsigned char)(i / 1500 % 2 ? i * i >> 9 : i / 40);
    light[i] = (float)pixels[i] / 100;
  }
  file->size = 0;
  switch (format) {
  case 0: return stbi_write_png_to_func(append, file, WIDTH, HEIGHT, channels, pixels, 0);
  case 1: return stbi_write_bmp_to_func(append, file, WIDTH, HEIGHT, channels, pixels);
  case 2: return stbi_write_tga_to_func(append, file, WIDTH, HEIGHT, channels, pixels);
  case 3: return stbi_write_hdr_to_func(append, file, WIDTH, HEIGHT, channels, light);
  default: return stbi_write_jpg_to_func(append, file, WIDTH, HEIGHT, channels, pixels, 80);
  }
}

static int decode(const File *file, int channels) {
  int width, height, present;
  unsigned char *pixels =
      stbi_load_from_memory(file->bytes, file->size, &width, &height, &present, channels);
  if (pixels)
    fwrite(pixels, (size_t)channels, (size_t)width * (size_t)height, stdout);
  int decoded = pixels != NULL;
  stbi_image_free(pixels);
  return decoded;
}

int main(void) {
  static File file;
  for (int format = 0; format < FORMATS; format++) {
    for (int channels = 1; channels <= MOST_CHANNELS; channels++) {
      if (!encode(&file, format, channels))
        return 1;
      fwrite(file.bytes, 1, (size_t)file.size, stdout);
      for (int wanted = 1; wanted <= MOST_CHANNELS; wanted++)
        if (!decode(&file, wanted))
          return 1;
    }
  }
  return 0;
}
