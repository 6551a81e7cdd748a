// The steps of an effect pass that read anywhere: transitions between two pictures, and sharpening by
// contrast. See effect_record.h for their values.

// An input of floats.
struct Source {
  Texels texels;
  uint width;
  uint height;
};

// Where a transition reads its two pictures, in pixels, and how much of the second shows.
struct Mixing {
  F firstX;
  F firstY;
  F secondX;
  F secondY;
  F share;
};

PIXEL_FN F fractionOf(F x) { return x - floor(x); }

// Within 4e-6, by Taylor's series over the quarter turn on either side of 0.
PIXEL_FN F sineOfTurns(F turns) {
  F x = (abs(fractionOf(turns - 0.25f) - 0.5f) - 0.25f) * 6.2831853f;
  F square = x * x;
  F high = 0.008333334f + square * (square * 2.7557319e-6f - 1.984127e-4f);
  return x + x * square * (square * high - 0.16666667f);
}

// The pixel that holds a point, or the nearest.
PIXEL_FN Pixel texelAt(Source source, F x, F y) {
  precise F column = min(max(x, 0.0f), float(source.width - 1u));
  precise F row = min(max(y, 0.0f), float(source.height - 1u));
  return texelFloats(source.texels, toUint(row) * source.width + toUint(column));
}

// Bilinear, and repeating. At a pixel's centre it gives that pixel bit for bit.
PIXEL_FN Pixel wrappedSample(Source source, EffectStep step, F x, F y) {
  precise F u = x - 0.5f;
  precise F v = y - 0.5f;
  precise F right = fractionOf(u);
  precise F down = fractionOf(v);
  Pixel sum = backgroundPixel(0u);
  for (uint tap = 0u; tap < 4u; ++tap) {
    precise F shareU = (tap & 1u) != 0u ? right : 1.0f - right;
    precise F shareV = tap > 1u ? down : 1.0f - down;
    precise F weight = shareU * shareV;
    if (!anyLane(weight > 0.0f)) continue;
    precise F tapU = floor(u) + float(tap & 1u);
    precise F tapV = floor(v) + float(tap >> 1);
    precise F column = wrappedTexel(tapU, float(source.width), step.spacing[0], kRepeat);
    precise F row = wrappedTexel(tapV, float(source.height), step.spacing[1], kRepeat);
    sum =
        summed(sum, scaled(texelFloats(source.texels, toUint(row) * source.width + toUint(column)), weight));
  }
  return sum;
}

PIXEL_FN F shareInHeart(EffectStep step, F u, F v) {
  precise F x = (u - 0.5f) * step.values[1];
  precise F y = (0.4f - v) * step.values[1];
  precise F ring = x * x + y * y - 0.3f;
  precise F beyond = ring * ring * ring - x * x * (y * y * y);
  return select(beyond > 0.0f, F(0.0f), F(1.0f));
}

// Each of 16x16 squares has a dot, which grows at a moment of its own.
PIXEL_FN F shareInDots(EffectStep step, F u, F v) {
  precise F across = u * 16.0f;
  precise F down = v * 16.0f;
  precise F halfTurns = (floor(across) * 12.9898f + floor(down) * 78.233f) * 0.31830987f;
  precise F moment = fractionOf(43758.547f * sineOfTurns(0.5f * fractionOf(halfTurns)));
  precise F radius = opacityAt((1.2f * step.values[0] - moment) * 5.0f, step.values[1]);
  precise F fromCentre = hypotenuse(fractionOf(across) - 0.5f, fractionOf(down) - 0.5f, false);
  return opacityAt((radius - fromCentre) * 20.0f, 1.0f);
}

PIXEL_FN Mixing mixingOf(EffectStep step, float width, float height, F x, F y) {
  precise F u = x * step.spacing[0];
  precise F v = y * step.spacing[1];
  precise F du = u - 0.5f;
  precise F dv = v - 0.5f;
  Mixing mixing;
  mixing.firstX = mixing.secondX = x;
  mixing.firstY = mixing.secondY = y;
  mixing.share = F(step.values[0]);
  if (step.kind == kSquaresStep) {
    mixing.firstX = mixing.secondX = (floor(u * step.values[2]) + 0.5f) * step.values[1] * width;
    mixing.firstY = mixing.secondY = (floor(v * step.values[2]) + 0.5f) * step.values[1] * height;
  } else if (step.kind == kHeartStep) {
    mixing.share = shareInHeart(step, u, v);
  } else if (step.kind == kDotsStep) {
    mixing.share = shareInDots(step, u, v);
  } else if (step.kind == kTwistStep) {
    mixing.firstX = mixing.secondX = (du * step.values[1] + dv * step.values[3] + 0.5f) * width;
    mixing.firstY = mixing.secondY = (du * step.values[2] + dv * step.values[4] + 0.5f) * height;
    mixing.share = F(step.values[0] < 0.5f ? 0.0f : 1.0f);
  } else if (step.kind == kDropStep) {
    // It stops at the top row, or the bottom one would wrap into its edge.
    mixing.firstY = max(y - step.values[1] * height, 0.5f);
    mixing.share = select(v < step.values[1], F(1.0f), F(0.0f));
  } else if (step.kind == kDispersionStep) {
    precise F swayX = sineOfTurns(u * 7.957747f + 0.25f) * (0.04f * width);
    precise F swayY = sineOfTurns(v * 7.957747f) * (0.04f * height);
    mixing.firstX = x + swayX * mixing.share;
    mixing.firstY = y + swayY * mixing.share;
    mixing.secondX = x + swayX * (1.0f - mixing.share);
    mixing.secondY = y + swayY * (1.0f - mixing.share);
  } else {
    precise F wave = sineOfTurns((hypotenuse(du, dv, true) - mixing.share) * 4.774648f) * step.values[1];
    mixing.firstX = x + du * wave * width;
    mixing.firstY = y + dv * wave * height;
  }
  return mixing;
}

PIXEL_FN Pixel transitioned(EffectStep step, Source first, Source second, F x, F y) {
  precise Mixing mixing = mixingOf(step, float(first.width), float(first.height), x, y);
  precise F rest = 1.0f - mixing.share;
  Pixel from = backgroundPixel(0u);
  Pixel to = from;
  if (anyLane(rest > 0.0f)) from = wrappedSample(first, step, mixing.firstX, mixing.firstY);
  if (anyLane(mixing.share > 0.0f)) to = wrappedSample(second, step, mixing.secondX, mixing.secondY);
  if (step.kind == kDispersionStep) {
    precise F fringeX = (mixing.firstX - x) * 0.3f;
    precise F fringeY = (mixing.firstY - y) * 0.3f;
    Pixel reddish = wrappedSample(first, step, mixing.firstX - fringeX, mixing.firstY - fringeY);
    Pixel bluish = wrappedSample(first, step, mixing.firstX + fringeX, mixing.firstY + fringeY);
    from.red = reddish.red;
    from.blue = bluish.blue;
    from.alpha = max(from.alpha, max(reddish.alpha, bluish.alpha));
  }
  Pixel mixed = summed(scaled(from, rest), scaled(to, mixing.share));
  if (step.kind == kTwistStep) mixed = blend(mixed, inkOf(0xffffffffu), F(step.values[5]));
  mixed.alpha = min(mixed.alpha, 1.0f);
  return mixed;
}

PIXEL_FN F brightnessOf(Pixel pixel) {
  return (0.299f * pixel.red + 0.587f * pixel.green + 0.114f * pixel.blue) * kInverse255;
}

// Light above white is kept, but no more is made.
PIXEL_FN F contrastedChannel(F own, F around, F weight, F gain, F white) {
  return min(max((own + around * weight) * gain, 0.0f), max(own, white));
}

PIXEL_FN Pixel contrasted(Source source, float strength, F x, F y) {
  Pixel pixel = texelAt(source, x, y);
  Pixel around = backgroundPixel(0u);
  F least = F(1.0f);
  for (uint side = 0u; side < 4u; ++side) {
    float offset = (side & 1u) != 0u ? 1.0f : -1.0f;
    precise F nextX = x + (side < 2u ? offset : 0.0f);
    precise F nextY = y + (side < 2u ? 0.0f : offset);
    Pixel next = texelAt(source, nextX, nextY);
    least = min(least, min(brightnessOf(next), 1.0f - brightnessOf(next)));
    around = summed(around, next);
  }
  precise F contrast = 4.0f * brightnessOf(pixel) - brightnessOf(around);
  precise F weight = strength * min(max(contrast * reciprocal(8.0f - 3.0f * saturate(least)), -0.25f), 0.0f);
  precise F gain = select(weight < 0.0f, reciprocal(max(1.0f + 4.0f * weight, 1e-3f)), F(1.0f));
  precise F white = pixel.alpha * 255.0f;
  pixel.red = contrastedChannel(pixel.red, around.red, weight, gain, white);
  pixel.green = contrastedChannel(pixel.green, around.green, weight, gain, white);
  pixel.blue = contrastedChannel(pixel.blue, around.blue, weight, gain, white);
  return pixel;
}

PIXEL_FN Pixel applyRoamingStep(EffectStep step, Pixel pixel, Source first, Source second, F x, F y) {
  if (step.kind == kContrastStep) return summed(pixel, contrasted(first, step.values[0], x, y));
  return summed(pixel, transitioned(step, first, second, x, y));
}
