"""Models whose packed image is not what was trained."""

from dataclasses import replace

from enose.model.image.declaration import U8, Run


def with_image(model, **changes):
    copy = replace(model)
    vars(copy)["image"] = replace(model.image, **changes)
    return copy


def with_last_byte_damaged(model):
    """In both forms of its image, after their checks were made."""

    def damaged(parts):
        *others, last = parts
        data = last.data[:-1] + bytes([last.data[-1] ^ 1])
        return [*others, last._replace(runs=[Run(U8, data)])]

    copy, narrowed = with_image(model, parts=tuple(damaged(model.image.parts))), model.image.narrowed
    vars(copy.image)["narrowed"] = narrowed._replace(parts=damaged(narrowed.parts))
    return copy
